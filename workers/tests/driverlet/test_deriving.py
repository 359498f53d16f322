# SPDX-License-Identifier: Apache-2.0
"""Templates from the notes of a made-up driver, whose rules the deriver is not told."""

import random
import struct

import numpy as np
import pytest

from boardyard_schemas.base import Origin
from boardyard_schemas.recordings.devices.catalog import Catalog
from boardyard_schemas.recordings.inspecting.inspector import Inspector
from boardyard_schemas.recordings.reader import Recording
from boardyard_workers.experiments.driverlet.deriving.checking import check
from boardyard_workers.experiments.driverlet.deriving.runs import (
    NOTE,
    Op,
    commonest_path,
    read_runs,
)
from boardyard_workers.experiments.driverlet.deriving.sites import Sites
from boardyard_workers.experiments.driverlet.deriving.template import DerivingError, derive
from boardyard_workers.experiments.driverlet.media import DRIVES
from boardyard_workers.experiments.driverlet.payload import Request

WINDOWS = DRIVES["sd"].windows
CMD, ARG, TOUT, RSP, HSTS, EDM, DATA = (0x3F202000 + at for at in (0, 4, 8, 16, 32, 52, 64))
BLOCK_AT = 0x3F007004
LISTING = """\
ffffffc080001000 <send>:
readl():
./../include/asm-generic/io.h:234
inlined by ./../drivers/made_up.c:10 (send)
ffffffc080001000:\tbl\tffffffc080009000 <log_post_read_mmio>
__raw_readl():
./../arch/arm64/include/asm/io.h:79
inlined by ./../include/asm-generic/io.h:235 (readl)
inlined by ./../drivers/made_up.c:20 (send)
ffffffc080001004:\tldr\tw0, [x1]
inlined by ./../drivers/made_up.c:20 (send)
ffffffc080001008:\tbl\tffffffc080009000 <log_post_read_mmio>
send():
./../drivers/made_up.c:21 (discriminator 2)
ffffffc08000100c:\ttbnz\tw0, #15, ffffffc080001004 <send+0x4>
__raw_readl():
./../arch/arm64/include/asm/io.h:79
inlined by ./../drivers/made_up.c:30 (send)
ffffffc080001010:\tldr\tw0, [x1]
inlined by ./../drivers/made_up.c:30 (send)
ffffffc080001014:\tbl\tffffffc080009000 <log_post_read_mmio>
./../include/asm-generic/io.h:291
ffffffc080001018:\tbl\tffffffc080009100 <log_write_mmio>
__raw_writel():
./../arch/arm64/include/asm/io.h:42
inlined by ./../drivers/made_up.c:31 (send)
ffffffc08000101c:\tstr\tw0, [x1]
send():
./../drivers/made_up.c:32
ffffffc080001020:\tb.ne\tffffffc080001010 <send+0x10>
ffffffc080001024:\tret
"""
ONCE, IN_LOOP, BEFORE_WRITE, WRITING = (0x80001000 + at for at in (4, 12, 24, 28))
SITES = Sites(LISTING.splitlines())


def driver(request, serial, rng, argument=lambda sector: sector * 512 + 7, late_read=False):
    """Writes all but two words by DMA, with a command block that has a big-endian sector."""
    block, page = 0xC100_0000 + 64 * rng.randrange(9), 0xC200_0000
    yield Op.READ, CMD, rng.choice([0x11, 0x52, 0x0D]), 4, ONCE
    yield Op.READ, TOUT, (timeout := rng.getrandbits(16)), 4, ONCE
    yield Op.WRITE, TOUT, timeout & 0x0FF0 | 0x1_0000, 4, WRITING
    yield Op.WRITE, ARG, argument(request.sector) % 2**32, 4, WRITING
    yield Op.REGION, block, -1, 23, 0
    yield Op.REGION, page, 0, request.size - 8, 0
    command = struct.pack("<IIB", page + 16, serial, 0x2A) + (request.sector + 3).to_bytes(4, "big")
    command = command.ljust(20, b"\0") + b"end"
    for at in range(0, 23, 4):
        word = command[at : at + 4]
        yield Op.TO_DEVICE, block + at, int.from_bytes(word, "little"), len(word), 0
    yield Op.WRITE, BLOCK_AT, block, 4, WRITING
    for _ in range(2):
        yield Op.INTERRUPT, 0, 48, 0, 0
        yield Op.READ, HSTS, 1, 4, BEFORE_WRITE
    for at, word in enumerate((0x600D, serial, rng.getrandbits(32))):
        yield Op.FROM_DEVICE, block + 4 * at, word, 4, 0
    yield Op.RELEASE, page, 0, request.size - 8, 0
    for word in struct.unpack("<II", request.data()[-8:]):
        yield Op.WRITE, DATA, word, 4, WRITING
    yield Op.READ, CMD, 0x99, 4, IN_LOOP
    for value in [0x700] * rng.randrange(3) + [0x900]:
        yield Op.READ, RSP, value, 4, ONCE
    if late_read:
        yield Op.READ, EDM, 0, 4, ONCE


def runs_of(sectors, seed=0, **quirks):
    rng, notes = random.Random(seed), []
    requests = [Request(True, sector, 8, rng.getrandbits(32)) for sector in sectors]
    for number, request in enumerate(requests):
        steps = list(driver(request, 1000 * seed + 7 * number, rng, **quirks))
        for at, (op, address, value, size, site) in enumerate(
            [(Op.BEGIN, 0, 0, 0, 0), *steps, (Op.END, 0, 0, 0, 0)]
        ):
            time_ns = 1000 * at + 5_000_000 * (at > 3)
            notes.append((time_ns, address, value, size, op, site, 0))
    return read_runs(np.array(notes, NOTE).tobytes(), requests, WINDOWS, SITES)


def sectors(seed, count=10):
    return random.Random(seed).sample(range(1, 8_000_000), count)


def template_of(runs):
    return Recording(derive("made-up", runs, WINDOWS, Origin.MODELLED, {}))


@pytest.fixture(scope="module")
def template():
    return template_of(runs_of([0, 8_000_000, *sectors(0)]))


def test_a_loop_is_found_in_the_code_unless_it_writes():
    found = [SITES.at([address]) for address in (ONCE, IN_LOOP, BEFORE_WRITE, WRITING, 0x1234)]
    assert [(site.line, site.loops) for site in found] == [
        (10, False),
        (20, True),
        (30, False),
        (31, False),
        (0, False),
    ]
    assert SITES.at([0x1234, IN_LOOP])[:2] == ("send", "drivers/made_up.c")


def test_the_template_says_what_the_driver_does(template):
    inspector = Inspector(template, Catalog())
    assert [inspector.event(n).action for n in range(len(template.events))] == [
        "read(SDCMD, & 0xffffff80 == 0x0, 4)",
        "read1 = read(SDTOUT, any value, 4)",
        "write(SDTOUT, (read1 & 0xff0) | 0x10000)",
        "delay(5001)",
        "write(SDARG, (sector * 512) + 7)",
        "dma0 = dma_alloc(23)",
        "dma1 = dma_alloc(4088)",
        "write(dma1, data, 4088)",
        "write(dma0, dma1 + 16)",
        "serial1 = get_ts(4)",
        "write(dma0 + 4, serial1)",
        "write(dma0 + 8, ((((sector + 3) >> 16) & 0xff) << 16)"
        " | ((((sector + 3) >> 8) & 0xff) << 24) | 0x2a)",
        "write(dma0 + 12, (sector + 3) & 0xff)",
        "write(dma0 + 20, 0x6e65)",
        "write(dma0 + 20 + 2, 0x64)",
        "write(DMA0.CONBLK_AD, dma0)",
        "wait_for_irq(48)",
        "read(SDHSTS, == 0x1, 4)",
        "read(dma0, == 0x600d, 4)",
        "read(dma0 + 4, == serial1, 4)",
        "write(SDDATA, data[0xff8], 8)",
        "poll(SDCMD, == 0x99)",
        "poll(SDRSP0, == 0x900)",
    ]
    assert [constraint.text for constraint in inspector.template().constraints] == [
        "write == 1",
        "blocks == 8",
        "(sector >= 0) && (sector <= 0x7a1200)",
    ]
    assert inspector.verdict().findings == []


@pytest.mark.parametrize("seed", range(1, 6))
def test_it_holds_for_runs_that_it_never_saw(template, seed):
    for run in runs_of([*sectors(seed), 253, 0xFFFE], seed):
        check(template, run, WINDOWS)


@pytest.mark.parametrize(
    ("sector", "quirks", "said"),
    [
        (
            5,
            {"argument": lambda sector: sector * 512},
            r"Event 4 of made-up \(drivers/made_up.c:31\)",
        ),
        (5, {"late_read": True}, "does less than the driver did"),
        (8_000_001, {}, "does not cover"),
    ],
)
def test_a_run_that_went_otherwise_fails_the_check(template, sector, quirks, said):
    with pytest.raises(DerivingError, match=said):
        check(template, *runs_of([sector], 9, **quirks), WINDOWS)


def test_a_rule_that_fits_only_the_samples_fails_the_check():
    aligned = runs_of([sector & ~7 for sector in sectors(0)], argument=lambda sector: sector & ~7)
    (odd,) = runs_of([aligned[0].request.sector + 1], argument=lambda sector: sector & ~7)
    with pytest.raises(DerivingError, match="held back"):
        check(template_of(aligned), odd, WINDOWS)


def test_a_value_that_nothing_explains_gives_no_template():
    with pytest.raises(DerivingError, match=r"Nothing explains .* by drivers/made_up\.c:31"):
        template_of(runs_of(sectors(0), argument=lambda sector: sector * sector))


def test_the_commonest_path_is_taken():
    usual, rare = runs_of(sectors(0, 3)), runs_of(sectors(1, 2), late_read=True)
    assert commonest_path([*rare, *usual]) == usual
