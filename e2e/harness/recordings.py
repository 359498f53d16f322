# SPDX-License-Identifier: Apache-2.0
"""Made-up recordings, in the formats of other tools and with none of the importers' code.

`python -m e2e.harness.recordings DIR` writes a few.
"""

import random
import shutil
import struct
import sys
from pathlib import Path

from boardyard_schemas.base import Origin
from boardyard_schemas.recordings.builder import RecordingBuilder
from boardyard_schemas.recordings.layout import Kind, Role, SpanKind

PAGE = 4096
CODE, DESCRIPTORS, DATA = 0x7F_A000_0000, 0x7F_B000_0000, 0x7F_C000_0000
SDHOST = {
    "SDCMD": 0x00,
    "SDARG": 0x04,
    "SDRSP0": 0x10,
    "SDHSTS": 0x20,
    "SDEDM": 0x34,
    "SDHCFG": 0x38,
    "SDHBCT": 0x3C,
    "SDDATA": 0x40,
    "SDHBLC": 0x50,
}


def mali_folder(path, jobs=3, seed=0, garbage_job=None):
    """The seed moves the memory, and varies delays and polls. Each job is a chain of two, and jobs
    count from 1."""
    rng = random.Random(seed)
    moved = seed * 0x10_0000
    code, descriptors, data = CODE + moved, DESCRIPTORS + moved, DATA + moved
    root = 0x8000_0000 + moved
    pages = bytearray(-(-jobs * 128 // PAGE) * PAGE)
    path.mkdir(parents=True)
    with (path / "gr_io_history").open("w") as log:

        def access(way, offset, value, delay_ns=None):
            delay_ns = delay_ns or rng.randrange(400, 1600)
            log.write(f"{delay_ns},{way},0x{offset:08x},{value:08x}\n")

        access("R", 0x0000, 0x60A00002)
        access("W", 0x2400, root)
        for job in range(jobs):
            head = descriptors + job * 128
            first_type = 0x55 if job + 1 == garbage_job else 4
            struct.pack_into("<16xB3xH2xQ", pages, job * 128, first_type << 1 | 1, 1, head + 64)
            struct.pack_into("<16xB3xH2xQ", pages, job * 128 + 64, 4 << 1 | 1, 2, 0)
            access("W", 0x2418, 4)
            for status in [1] * rng.randrange(6) + [0]:
                access("R", 0x2428, status)
            access("R", 0x0038, flush := rng.randrange(1 << 24))
            for offset, value in ((0x40, head & 0xFFFFFFFF), (0x44, head >> 32), (0x50, 0xFF)):
                access("W", 0x1880 + offset, value)
            for offset, value in ((0x58, 0x87300), (0x70, flush), (0x60, 1)):
                access("W", 0x1880 + offset, value)
            access("R", 0x100C, 2, rng.randrange(20_000, 90_000))
            access("W", 0x1004, 2)
    regions = [
        (code, 4, 0x6062, b"made-up shader code ".ljust(PAGE, b"\x07")),
        (descriptors, len(pages) // PAGE, 0x606E, pages),
        (data, 16, 0x606E, b""),
    ]
    (path / "gr_mem_contents").write_bytes(b"".join(_region(*region) for region in regions))
    table = struct.pack("<Q", root) + struct.pack("<Q", 2) * 512
    tables = struct.pack("<QQQ", root, 0, 0) + table + struct.pack("<Q", 0xFF_FFFF_FFFF)
    (path / "gr_pgt").write_bytes(struct.pack("<Q", len(tables) + 8) + tables)
    ranges = [(data + 2 * PAGE, 512), (data, 3136), (data + PAGE, 40)]
    packed = (struct.pack("<QQQ", start, start + size, size) for start, size in ranges)
    (path / "gr_sync_as").write_bytes(struct.pack("<I", len(ranges)) + b"".join(packed))
    return path


def _region(start, pages, flags, contents):
    dumped = len(contents) // PAGE
    header = struct.pack("<QQQIB", start, start + pages * PAGE, dumped or pages, flags, dumped > 0)
    return header + b"".join(
        struct.pack("<QQ", start + at, 0x9000_0000 + at) + contents[at : at + PAGE]
        for at in range(0, len(contents), PAGE)
    )


def mmc_steps(requests=4, seed=0, sector=2048, pio=False, moved=(), missing=()):
    """What an SD host's driver does for reads of 8 blocks each: (context, function, way, register,
    value), or (context, event, text). Requests count from 1. Those in `moved` ask for another
    sector, and those in `missing` are left out."""
    rng = random.Random(seed)

    def command(index, argument):
        yield "task", "send_command", "read", "SDHSTS", 0
        yield "task", "send_command", "write", "SDARG", argument
        yield "task", "send_command", "write", "SDCMD", 0x8000 | index
        for value in [0x8000 | index] * rng.randrange(5) + [index]:
            yield "task", "finish_command", "read", "SDCMD", value
        yield "task", "finish_command", "read", "SDRSP0", 0x900

    for number in (n for n in range(1, requests + 1) if n not in missing):
        at = sector + 8 * (number - 1) + (0x4000_0000 if number in moved else 0)
        fields = f"cmd_opcode=18 cmd_arg={at:#x} cmd_flags=0xb5 blocks=8 block_size=512 tag=0"
        yield "task", "mmc_request_start", f"mmc0: start struct mmc_request[ffffffc0a0]: {fields}"
        yield "task", "request", "read", "SDEDM", 0x10801
        yield from command(23, 8)
        yield "task", "send_command", "write", "SDHCFG", 0x41E if pio else 0x40E
        yield "task", "send_command", "write", "SDHBCT", 512
        yield "task", "send_command", "write", "SDHBLC", 8
        yield from command(0x40 | 18, at)
        yield "irq", "irq", "read", "SDHSTS", 0x201
        yield "irq", "irq", "write", "SDHSTS", 0x701
        for _ in range(16 if pio else 3):
            yield "irq", "transfer_pio", "read", "SDDATA", rng.getrandbits(32)
        fields = "cmd_opcode=18 cmd_err=0 bytes_xfered=4096 data_err=0 tag=0"
        yield "softirq", "mmc_request_done", f"mmc0: end struct mmc_request[ffffffc0a0]: {fields}"


def _write_ftrace(path, steps, seed, spell_access):
    rng, now_us = random.Random(seed), 731_000_000
    speakers = {
        "task": "         mmcqd/0-212   [002] d..1",
        "irq": "          <idle>-0     [000] d.h2",
        "softirq": "    kworker/0:1H-98    [000] ..s1",
    }
    with path.open("w") as log:
        log.write("# tracer: nop\n#\n#           TASK-PID   CPU#  ||||    TIMESTAMP  FUNCTION\n")
        last = "task"
        for context, *step in steps:
            now_us += rng.randrange(300, 700) if context != last == "task" else rng.randrange(1, 5)
            head, last = f"{speakers[context]} {now_us // 10**6}.{now_us % 10**6:06}", context
            payloads = [f"{step[0]}: {step[1]}"] if len(step) == 2 else spell_access(*step)
            log.writelines(f"{head}: {payload}\n" for payload in payloads)
    return path


def mmc_log(path, requests=4, seed=0, sector=2048, pio=False, moved=(), missing=()):
    """Seeds vary only polls, delays and data words."""

    def spell(function, way, register, value):
        return [f"bcm2835_sdhost_{function}: {way}:{register}:{value:08x}"]

    return _write_ftrace(path, mmc_steps(requests, seed, sector, pio, moved, missing), seed, spell)


def rwmmio_log(path, requests=4, seed=0, base=0xFFFF_8000_82A3_5000):
    """The same driver as in `mmc_log`, seen by the kernel's own tracepoints."""

    def spell(function, way, register, value):
        caller = f"mmc_start_request+0x88/0xb0 -> bcm2835_{function}+0x3c/0x1f0 [bcm2835] width=32"
        address = f"addr={base + SDHOST[register]:#x}"
        whole = f"{caller} val={value:#x} {address}"
        if way == "read":
            return [f"rwmmio_read: {caller} {address}", f"rwmmio_post_read: {whole}"]
        return [f"rwmmio_write: {whole}", f"rwmmio_post_write: {whole}"]

    return _write_ftrace(path, mmc_steps(requests, seed), seed, spell)


def mmiotrace_log(path, requests=4, seed=0, base=0xFD00_0000):
    """The same again, as if the host were a PCI card."""
    with path.open("w") as log:
        log.write(
            "VERSION 20070824\nPCIDEV 0100 14e40001 10 fd000000 0 0 0 0 0 0 100 0 0 0 0 0 0\n"
        )
        log.write(f"MAP 12.000001 1 {base:#x} 0xffffc90000a10000 0x100 0x0 0\n")
        for number, (_, *step) in enumerate(mmc_steps(requests, seed), 2):
            stamp = f"{12 + number // 10**6}.{number % 10**6:06}"
            if len(step) == 2:
                log.write(f"MARK {stamp} {step[0]}\n")
            else:
                _, way, register, value = step
                address = base + SDHOST[register]
                log.write(f"{way[0].upper()} 4 {stamp} 1 {address:#x} {value:#x} 0x0 0\n")
        log.write("UNMAP 99.000000 1 0x0 0\n")
    return path


def v3d_log(path, jobs=2, seed=0):
    """Compute jobs, each in memory of its own."""
    rng = random.Random(seed)

    def access(way, offset, value, context="task", group="core"):
        fields = f"group={group} rw={way} offset={offset:#010x} val={value:#010x} core=0"
        return context, "v3d_access_reg", fields

    def steps():
        for job in range(1, jobs + 1):
            page = 0x20 + 16 * (seed + job % 64)
            region = f"start_page={page:#010x} num_pages=0x00000010"
            yield "task", "v3d_map_gpu_region", f"{region} is_map=1"
            for word, value in enumerate(
                (0x10000, 0x10000, 0xF010, 7, page << 12, page << 12 | 64)
            ):
                yield access("w", 0x908 + 4 * word, value)
            yield access("w", 0x904, 0x100000)
            yield access("r", 0x50, 0x80, "irq", "~core")
            yield access("w", 0x58, 0x80, "irq", "~core")
            yield access("w", 0x30, 5)
            wait = "group=core offset=0x00000030 mask=0x00000001 expected=0x00000000 core=0"
            yield "task", "v3d_wait_for_reg", wait
            for value in [5] * rng.randrange(4) + [4]:
                yield access("r", 0x30, value, group="~core")
            yield "task", "v3d_map_gpu_region", f"{region} is_map=0"

    return _write_ftrace(path, steps(), seed, None)


def template(path):
    """Reads up to 8 blocks by DMA."""
    built = RecordingBuilder("read-8-blocks", "driverlet", "bcm2835-sdhost", Origin.MODELLED)
    host = built.bank("sdhost", "bcm2835-sdhost", 0x100)
    dma = built.bank("dma", "bcm2835-dma", 0xF00)
    sending = built.source("send_command", file="drivers/mmc/host/sdhost.c", line=640)
    built.parameter("sector", 2048)
    built.parameter("blocks", 8)
    built.require("blocks >= 1 && blocks <= 8", sending)
    built.require("sector % 8 == 0")
    data = built.buffer("data", Role.OUTPUT)
    built.event(Kind.DMA_ALLOC, extent="blocks * 512", yields=("page", 0xC100_0000))
    built.event(Kind.DMA_ALLOC, extent=32, yields=("control", 0xC100_2000))
    built.event(Kind.WRITE, "control + 8", "page")
    built.event(Kind.WRITE, "control + 12", "blocks * 512")
    built.event(Kind.WRITE, 0x004, "control", bank=dma)
    built.event(Kind.WRITE, 0x000, 1, bank=dma)
    status = {"yields": ("status", 0), "constraint": "(status & 0xf8) == 0", "source": sending}
    built.event(Kind.READ, SDHOST["SDHSTS"], 0, 0, bank=host, **status)
    first = built.event(Kind.WRITE, SDHOST["SDHBLC"], "blocks", bank=host, source=sending)
    built.event(Kind.WRITE, SDHOST["SDARG"], "sector & ~7", bank=host, source=sending)
    built.event(Kind.WRITE, SDHOST["SDCMD"], 0x8052, bank=host, source=sending)
    built.event(Kind.POLL, SDHOST["SDCMD"], 0x52, 0x8000, bank=host, link=1, timeout_us=100_000)
    built.event(Kind.DELAY, value=10)
    built.event(Kind.WAIT_IRQ, value=56, timeout_us=1_000_000)
    last = built.event(Kind.COPY_OUT, "page", 0, "blocks * 512", link=data)
    built.span(SpanKind.REQUEST, "read", first, last)
    return built.save(path)


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    mali_folder(folder / "mali", garbage_job=2)
    shutil.make_archive(str(folder / "mali"), "zip", folder, "mali")
    mmc_log(folder / "mmc-a.txt", seed=1)
    mmc_log(folder / "mmc-b.txt", seed=2)
    mmc_log(folder / "mmc-other.txt", seed=3, moved={3})
    template(folder / "template.rec")
