# SPDX-License-Identifier: Apache-2.0
import gzip
import re
import shutil
import struct

import pytest
from e2e.harness import recordings

from boardyard_schemas.files import blocks
from boardyard_schemas.problems import BadInputError
from boardyard_schemas.recordings import layout
from boardyard_schemas.recordings.devices.catalog import Catalog
from boardyard_schemas.recordings.devices.model import Block, Device, Register
from boardyard_schemas.recordings.importing.importer import import_recording
from boardyard_schemas.recordings.models import EventFilter

ACCESSES = EventFilter(kinds=["read", "write", "poll"], unfold=True)


def accesses(inspector):
    events = inspector.events(ACCESSES, limit=10_000).events
    return [("write" if e.kind == "write" else "read", e.target, int(e.value, 16)) for e in events]


def spans(inspector, kind):
    return inspector.spans(kind, limit=1000).spans


def ftrace(*lines):
    """Each is the CPU, the flags, microseconds, and the payload."""
    return "".join(
        f"  dd-12 [00{cpu}] {flags} 5.{us:06}: {text}\n" for cpu, flags, us, text in lines
    )


@pytest.fixture
def mmc(tmp_path):
    return recordings.mmc_log(tmp_path / "mmc.txt")


@pytest.fixture
def mali(tmp_path):
    return recordings.mali_folder(tmp_path / "mali")


@pytest.mark.parametrize(
    ("write", "devices", "name"),
    [
        (recordings.mmc_log, (), "mmc-ftrace"),
        (recordings.rwmmio_log, (), "rwmmio"),
        (recordings.rwmmio_log, ("bcm2835-sdhost@0xffff800082a35000",), "rwmmio"),
        (recordings.mmiotrace_log, ("bcm2835-sdhost",), "mmiotrace"),
        (recordings.mmiotrace_log, ("bcm2835-sdhost/sdhost@fd000000",), "mmiotrace"),
    ],
)
def test_every_format_gives_back_what_the_driver_did(tmp_path, inspect, write, devices, name):
    inspector = inspect(write(tmp_path / "driver.txt", requests=5, seed=3), *devices)
    done = [step[2:] for step in recordings.mmc_steps(5, 3) if len(step) == 5]
    assert accesses(inspector) == done
    summary = inspector.summary()
    assert (summary.format, summary.device, summary.origin) == (name, "bcm2835-sdhost", "imported")
    assert summary.writes == sum(way == "write" for way, _, _ in done) == len(done) - summary.reads
    # Where the log does not mark requests, each of their two commands is one.
    assert (summary.requests, summary.interrupts) == (10 if name == "mmiotrace" else 5, 5)
    assert any("guess" in warning for warning in summary.warnings) == (
        "@" not in str(devices) and name != "mmc-ftrace"
    )


def test_a_log_reads_the_same_in_many_blocks(mmc, inspect, monkeypatch):
    whole = bytes(inspect(mmc).recording.data)
    monkeypatch.setattr(blocks, "BLOCK_BYTES", 150)
    parts = inspect(mmc)
    assert accesses(parts) == accesses(inspect(whole))
    assert spans(parts, "interrupt") == spans(inspect(whole), "interrupt")


def test_requests_have_their_parameters_and_events_their_lines(mmc, inspect):
    inspector, lines = inspect(mmc), mmc.read_text().splitlines()
    assert [span.label for span in spans(inspector, "request")][:2] == [
        "CMD18 0x800, 8 x 512 B",
        "CMD18 0x808, 8 x 512 B",
    ]
    start_us = float(lines[3].split()[3].rstrip(":")) * 1e6
    for event in inspector.events(ACCESSES, limit=500).events:
        line = lines[inspector.event(event.index).line - 1]
        assert f" {event.source.function}: " in line
        assert line.endswith(f":{event.target}:{event.value[2:]}")
        assert event.time_ns == round(float(line.split()[3].rstrip(":")) * 1e6 - start_us) * 1000


def test_a_mali_folder_has_jobs_interrupts_waits_and_memory(mali, inspect):
    inspector = inspect(mali)
    summary, lines = inspector.summary(), (mali / "gr_io_history").read_text().splitlines()
    assert (summary.reads, summary.writes) == tuple(
        sum(w in n for n in lines) for w in (",R", ",W")
    )
    assert (summary.jobs, summary.interrupts, summary.regions, summary.dumped_pages) == (3, 3, 3, 2)
    assert summary.duration_ns == sum(int(line.split(",")[0]) for line in lines[1:])
    waited_ns = [int(line.split(",")[0]) for line in lines if "0x0000100c" in line]
    assert [span.duration_ns for span in spans(inspector, "job")] == waited_ns
    busy = sum(line.endswith("0x00002428,00000001") for line in lines)
    assert sum(event.folded for event in inspector.events(limit=500).events) == busy
    assert inspector.verdict().findings == []


@pytest.mark.parametrize("packing", ["zip", "tar", "gztar", "xztar"])
def test_a_mali_folder_may_come_in_an_archive(tmp_path, mali, inspect, packing):
    (mali / "notes.txt").write_text("mine")
    (mali / "._gr_io_history").write_text("from a Mac")
    archive = shutil.make_archive(str(tmp_path / "packed"), packing, tmp_path, "mali")
    same = inspect(tmp_path / archive).recording.events == inspect(mali).recording.events
    assert same.all()


def test_a_mali_log_may_be_alone_and_unpadded(mali, inspect):
    padded = (mali / "gr_io_history").read_text()
    bare = re.sub(r",0x0*(\w+),0*(\w+)", r",\1,\2", padded)
    assert accesses(inspect(bare.rstrip())) == accesses(inspect(mali))
    (mali / "gr_pgt").unlink()
    assert inspect(mali).summary().warnings == ["The folder has no gr_pgt."]


def test_v3d_says_what_a_poll_waits_for(tmp_path, inspect):
    inspector = inspect(recordings.v3d_log(tmp_path / "v3d.txt", jobs=6))
    summary = inspector.summary()
    assert (summary.device, summary.jobs, summary.interrupts, summary.polls) == ("v3d", 6, 6, 6)
    polls = inspector.events(EventFilter(kinds=["poll"])).events
    assert {event.folded for event in polls} > {0}
    for detail in (inspector.event(event.index) for event in polls):
        assert detail.action == "RegReadWait(CTL_L2TCACTL, 0x1, 0x0, default)"
        assert detail.replayed
        assert [span.kind for span in detail.within] == ["wait"]
    handled = inspector.events(EventFilter(q="interrupt")).events
    assert {inspector.event(event.index).replayed for event in handled} == {False}


def test_interrupts_are_told_apart_by_cpu_context_pause_and_tracepoint(inspect):
    read = "irq: read:SDHSTS:00000001"
    lines = [
        *((0, "d.h1", 1, read), (1, "....", 2, "f <-g"), (0, "d.h1", 3, read)),
        *((0, "....", 4, "f <-g"), (0, "d.h1", 5, read)),
        (1, "d.h1", 6, read),
        (1, "d.h1", 900, read),
    ]
    assert [s.last - s.first for s in spans(inspect(ftrace(*lines)), "interrupt")] == [2, 1, 1, 1]
    entry = "irq_handler_entry: irq=5 name=mmc0"
    lines = [(0, "d.h1", us, text) for us, text in ((1, entry), (2, read), (900, read))]
    lines += [(0, "d.h1", 901, entry), (0, "d.h1", 902, read)]
    assert [s.last - s.first for s in spans(inspect(ftrace(*lines)), "interrupt")] == [2, 1]


@pytest.mark.parametrize(
    "respell",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("\n", " \n\n").rstrip().encode(),
        lambda text: gzip.compress(text.encode()),
        lambda text: text.replace("mmcqd/0", "tâche: [1] x").encode("latin-1"),
        lambda text: text.replace("-212  ", "-212   (    212)").encode(),
        lambda text: re.sub(r"\] (....) ", r"] \1. ", text).encode(),
        lambda text: (
            "cpus=4\n" + re.sub(r"\] .... ([\d.]+): bcm", r"] \1: bprint:    bcm", text)
        ).encode(),
    ],
)
def test_a_log_reads_the_same_however_it_was_saved(mmc, inspect, respell):
    assert accesses(inspect(respell(mmc.read_text()))) == accesses(inspect(mmc))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("write:SDHBCT:00000200", "write:SDHBCT:0000020"),
        ("write:SDHBCT:00000200", "write:SDHBCT:0000g200"),
        ("write:SDHBCT:00000200", "wr1te:SDHBCT:00000200"),
        ("write:SDHBCT:00000200", "write:SDNONE:00000200"),
        ("write:SDHBCT:00000200", "write SDHBCT 00000200"),
        (": write:SDHBCT", "write:SDHBCT"),
        ("[000] d.h2", "[000 d.h2"),
        ("d.h2 731.", "d.h2 7x1."),
        ("block_size=512", "block_size=?"),
    ],
)
def test_a_garbled_line_is_named(mmc, refused, old, new):
    text = mmc.read_text()
    line = text[: text.index(old)].count("\n") + 1
    assert f"log, line {line}: " in refused(text.replace(old, new, 1))


@pytest.mark.parametrize("write", [recordings.mmc_log, recordings.rwmmio_log, recordings.v3d_log])
def test_a_log_cut_inside_an_access_is_refused_at_that_line(tmp_path, refused, write):
    text = write(tmp_path / "whole.txt", 1).read_text()
    end = text.index("\n", re.search("SDHBLC|val=0x200|offset=0x00000904", text).start())
    start = text.rindex("\n", 0, end) + 1
    line = text[:end].count("\n") + 1
    for size in range(start + len(text[start:end]) - len(text[start:end].lstrip()) + 1, end):
        assert f"line {line}: The log is cut short" in refused(text[:size]), text[start:size]


def test_a_mali_log_cut_inside_a_line_is_refused(mali, refused):
    text = (mali / "gr_io_history").read_text()
    for size in range(text.rindex("\n", 0, -1) + 2, len(text) - 1):
        assert f"line {len(text.splitlines())}: The log is cut short" in refused(text[:size])


@pytest.mark.parametrize("name", ["gr_mem_contents", "gr_pgt", "gr_sync_as"])
@pytest.mark.parametrize("size", [3, 40, -1])
def test_a_cut_binary_file_is_refused_at_its_end(mali, refused, name, size):
    data = (mali / name).read_bytes()[:size]
    (mali / name).write_bytes(data)
    assert f"mali/{name}: At offset {len(data)} " in refused(mali)


@pytest.mark.parametrize(
    ("name", "offset", "value", "said"),
    [
        ("gr_mem_contents", 16, 2**60, "At offset 0 (0x0), a region claims"),
        ("gr_mem_contents", 8, 0, "At offset 0 (0x0), a region's header is garbled"),
        ("gr_mem_contents", 29, 4096, "At offset 29 (0x1d), a page lies outside"),
        ("gr_pgt", 0, 40 + 4104 * 10**6, "over the limit of 16 MiB"),
        ("gr_sync_as", 0, 2**32 - 1, "a count of 4,294,967,295 ranges"),
    ],
)
def test_a_garbled_size_is_refused_at_once(mali, refused, name, offset, value, said):
    data = bytearray((mali / name).read_bytes())
    struct.pack_into("<Q", data, offset, value)
    (mali / name).write_bytes(data)
    assert said in refused(mali)


def test_input_past_a_limit_is_refused_and_leaves_the_target(tmp_path, mmc, refused, monkeypatch):
    bomb, target = tmp_path / "bomb.gz", tmp_path / "kept.rec"
    bomb.write_bytes(gzip.compress(mmc.read_bytes() * 500))
    target.write_text("mine")
    for source in (bomb, mmc):
        with pytest.raises(BadInputError, match="limit of 9,000 bytes"):
            import_recording(source, target, Catalog(), max_unpacked_bytes=9000)
    assert target.read_text() == "mine"
    assert "line 2: This line is longer" in refused("1,R,0,0\n" + "7" * 3_000_000)
    monkeypatch.setattr(layout, "MAX_EVENTS", 10)
    assert "line 14: The log has more events than the limit of 10" in refused(mmc)


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (b"", "It is empty"),
        (b"time,current\n1,2\n", "no recording that Boardyard reads"),
        (bytes(range(256)) * 9, "no recording that Boardyard reads"),
        (b"# tracer: nop\n", "no register access"),
        (b"BYREC\n\x1a" + bytes(200), "At offset 0"),
        (b"1,R,0x4000,0\n", "line 1: '1,R,0x4000,0' has an offset that no register"),
        (b"1,R,0,0\n1,W,0,100000000\n", "line 2: '1,W,0,100000000' has a value wider"),
        (b"1,R,0,0\n9999999999999999999,W,0,1\n", "line 2: "),
    ],
)
def test_what_is_no_recording_is_refused(refused, content, said):
    assert said in refused(content)


def test_lost_events_and_clocks_that_disagree_are_warned_of(inspect):
    write = "f: write:SDARG:00000001"
    text = "# entries-in-buffer/entries-written: 3/10   #P:4\nCPU:1 [LOST 7 EVENTS]\n"
    inspector = inspect(text + ftrace((0, "....", 9, write), (1, "....", 7, write)))
    warnings = " ".join(inspector.summary().warnings)
    for said in ("lost some", "lost 7 lines", "2 of the 3 entries", "1 event, from line 4"):
        assert said in warnings


def test_addresses_with_no_device_become_banks_by_mapping(tmp_path, inspect, refused):
    log = recordings.mmiotrace_log(tmp_path / "card.txt", requests=1)
    inspector = inspect(log)
    assert [(b.name, b.size, b.named) for b in inspector.summary().banks] == [
        ("0xfd000000", 256, False)
    ]
    assert accesses(inspector)[0] == ("read", "0xfd000000+0x34", 0x10801)
    registers = [Register(name="MODE", offset=0x34)]
    block = Block(name="CARD", size=0x100, base=0xFD00_0000, registers=registers)
    catalog = Catalog([Device(name="mine", title="Mine", blocks=[block])])
    assert accesses(inspect(log, "mine", catalog=catalog))[0] == ("read", "MODE", 0x10801)
    assert "Did you mean 'v3d'?" in refused(log, "v3e")
    assert "Use one of: core, hub." in refused(log, "v3d@0xfd000000")


def test_rwmmio_tells_devices_apart_by_their_drivers(inspect):
    def write(function, address):
        return 0, "....", 1, f"rwmmio_write: {function}+0x4/0x9 width=32 val=0x1 addr={address:#x}"

    base = 0xFFFF_8000_8000_0000
    accessed = {"bcm2835_dma_start_desc": 0x5204, "bcm2835_reset": 0x7004, "gic_eoi": 0x9010}
    inspector = inspect(ftrace(*(write(name, base + at) for name, at in accessed.items())))
    names = [name for _, name, _ in accesses(inspector)]
    assert names == ["DMA2.CONBLK_AD", "SDARG", "0xffff800080009000+0x10"]


@pytest.mark.parametrize(
    ("function", "register"),
    [
        ("bcm2835_send_command", "SDARG"),
        ("bcm2835_dma_complete_work", "SDARG"),
        ("bcm2835_dma_callback", "DMA0.CONBLK_AD"),
        ("bcm2835_gpio_set", "0xffff800080000000+0x4"),
    ],
)
def test_the_longest_prefix_tells_one_chips_drivers_apart(inspect, function, register):
    write = f"rwmmio_write: {function}+0x4/0x9 width=32 val=0x1 addr=0xffff800080000004"
    assert accesses(inspect(ftrace((0, "....", 1, write)))) == [("write", register, 1)]


WRITE = "rwmmio_write: a+0x4/0x9 [m] -> b+0x8/0x20 [m] width=32 val=0 addr=0xffff800080009010"


@pytest.mark.parametrize(
    ("flags", "context"),
    [
        *((flags, "interrupt") for flags in ("dNH2.", "d.Z1.", "d..h1.", "d.Lh1..")),
        *((flags, "softirq") for flags in ("b.s1.", "...s1.1")),
        *((flags, "task") for flags in ("DN.f1", "....1..")),
    ],
)
def test_the_flags_of_any_kernel_give_the_context(inspect, flags, context):
    (event,) = inspect(ftrace((0, flags, 1, WRITE))).events(ACCESSES).events
    assert (event.context, event.value) == (context, "0x00000000")


def test_system_calls_and_symbols_with_offsets_are_passed_over(inspect):
    texts = ["sys_write(fd: 1, count: 2)", "sys_write -> 0x2", "f+0x4/0x9 <-g+0x8/0x20", WRITE]
    assert inspect(ftrace(*((0, ".....", 1, text) for text in texts))).summary().events == 1


def test_accesses_whose_values_were_not_traced_are_warned_of(tmp_path, inspect):
    text = recordings.rwmmio_log(tmp_path / "whole.txt").read_text()
    assert "not traced" not in str(inspect(text).summary().warnings)
    for event in ("rwmmio_post_read", "rwmmio_write"):
        lacking = re.sub(f"(?m)^.*{event}.*\n", "", text)
        assert f"{event} was not traced" in str(inspect(lacking).summary().warnings)


@pytest.mark.parametrize(
    "garbled",
    [
        WRITE.replace("write", "wr1te"),
        "v3d_map_gpu_reg1on: start_page=0x20 num_pages=0x1 is_map=1",
        "tracing_mark_write: go" + ftrace((0, "....", 2, "f: write:SDARG:00000001")).rstrip(),
    ],
)
def test_a_garbled_event_does_not_pass_for_another(refused, garbled):
    assert "line 2: " in refused(ftrace((0, "....", 1, WRITE), (0, "....", 2, garbled)))


def test_phases_nest_and_the_requests_of_two_hosts_overlap(inspect):
    start = "mmc_request_start: mmc{}: start r cmd_opcode=1 cmd_arg=0x0 x blocks=0 block_size=0 x"
    done = "mmc_request_done: mmc{}: end r cmd_opcode=1 cmd_err=0 x data_err=0"
    marks = [f"tracing_mark_write: {text}" for text in ("start a", "start b", "end b", "end a")]
    texts = [*marks, start.format(0), start.format(1), done.format(0), WRITE]
    inspector = inspect(ftrace(*((0, "....", 1, text) for text in texts)))
    phases = [(s.label, s.first, s.last, s.unfinished) for s in spans(inspector, "phase")]
    assert phases == [("a", 0, 3, False), ("b", 1, 2, False)]
    requests = [(s.first, s.last, s.unfinished) for s in spans(inspector, "request")]
    assert requests == [(4, 6, False), (5, 7, True)]
