# SPDX-License-Identifier: Apache-2.0
"""A GPURip recording that no driver made: three jobs, each of which scales an array in place."""

import numpy as np
from e2e.plugins.qpu_assembler import assemble

from boardyard_schemas.base import Origin
from boardyard_schemas.recordings import signing
from boardyard_schemas.recordings.builder import RecordingBuilder
from boardyard_schemas.recordings.layout import Kind, Role
from boardyard_schemas.recordings.reader import Recording

GROUPS = 64
FLOATS = 16 * GROUPS
FACTORS = (0.5, 3.0, -1.25)
LONG_JOB = 2
CODE, UNIFORMS, DATA, BALLAST = 0x2_0000, 0x2_0800, 0x4_0000, 0x100_0000
SHADER = """
    shl r0, rf0, 4
    eidx r1
    add r0, r0, r1
    shl r0, r0, 2
    ; ; ldunif
    add rf3, r5, r0 ; ; ldunifrf.rf4
    ; mov tmua, rf3
    ; ; ldtmu.rf10
    ; ; ldunifrf.rf5
    spin:
    sub.pushz rf5, rf5, 1
    b.anyna spin
    nop
    nop
    nop
    ; fmul tmud, rf10, rf4
    ; mov tmua, rf3
    ; ; thrsw
    nop
    nop
"""


def expected(inputs):
    for factor in FACTORS:
        inputs = inputs * np.float32(factor)
    return inputs


def build(repeats=1, ballast_bytes=4096):
    """Repeats only make every job long, and ballast only makes the file large."""
    builder = RecordingBuilder("scale", "gpurip", "v3d", Origin.EMULATED)
    core, source = builder.bank("core", "v3d", 0x4000), builder.source("", "", "scale.c", 7)
    given = builder.buffer("in", Role.INPUT, 4 * FLOATS)
    taken = builder.buffer("out", Role.OUTPUT, 4 * FLOATS)
    ballast = np.random.default_rng(0).bytes(ballast_bytes)
    for address, size in ((CODE, 4096), (DATA, 1 << 20), (BALLAST, len(ballast))):
        builder.event(Kind.MAP, address, 3, size, source=source)
    builder.upload(BALLAST, ballast)
    builder.upload(CODE, np.array(assemble(SHADER), "<u8").tobytes())
    builder.event(Kind.COPY_IN, DATA, 0, 4 * FLOATS, link=given)
    for job, factor in enumerate(FACTORS):
        spins = 2000 if job == LONG_JOB or repeats > 1 else 1
        uniforms = [DATA, np.float32(factor).view("<u4"), spins]
        builder.upload(UNIFORMS, np.array(uniforms, "<u4").tobytes())
        settings = [GROUPS << 16, 1 << 16, repeats << 16, 1 << 8 | 16, GROUPS * repeats - 1]
        settings += [CODE | 3, UNIFORMS]
        for index in (1, 2, 3, 4, 5, 6, 0):
            builder.event(Kind.WRITE, 0x904 + 4 * index, settings[index], bank=core)
        builder.event(Kind.WAIT_IRQ, source=source)
        builder.event(Kind.READ, 0x50, 0x80, bank=core)
        builder.event(Kind.WRITE, 0x58, 0x80, bank=core)
        builder.event(Kind.WRITE, 0x30, 5, bank=core)
        builder.event(Kind.POLL, 0x30, 0, 1, bank=core)
    builder.event(Kind.COPY_OUT, DATA, 0, 4 * FLOATS, link=taken)
    return builder


def save_signed(builder, path, key):
    signing.sign(Recording(builder.to_bytes()), path, key)
    return path
