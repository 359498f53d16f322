# SPDX-License-Identifier: Apache-2.0
"""Made-up driverlet templates."""

from boardyard_schemas.base import Origin
from boardyard_schemas.recordings.builder import RecordingBuilder
from boardyard_schemas.recordings.layout import Kind

CAPACITY = 8192


def _start(name, medium, system):
    builder = RecordingBuilder(name, system, f"{medium}-host", Origin.MODELLED)
    builder.draft.describe("medium", medium)
    builder.draft.describe("blocks_in_all", str(CAPACITY))
    return builder, builder.bank("regs", None, 16)


def reset_template(medium="sd", system="driverlet"):
    builder, bank = _start(f"{medium}-reset", medium, system)
    builder.draft.describe("role", "reset")
    builder.event(Kind.WRITE, 0, 0, bank=bank)
    return builder


def request_template(write, blocks, *constraints, medium="sd", sector=64, system="driverlet"):
    """By default it serves every request of its kind that fits the medium."""
    builder, bank = _start(f"{medium}-{'write' if write else 'read'}-{blocks}", medium, system)
    for name, value in {"write": int(write), "blocks": blocks, "sector": sector}.items():
        builder.parameter(name, value)
    fitting = f"sector >= 0 && sector <= {CAPACITY - blocks}"
    for constraint in (f"write == {write:d}", f"blocks == {blocks}", *(constraints or [fitting])):
        builder.require(constraint)
    builder.event(Kind.WRITE, 4, "sector", bank=bank)
    builder.event(Kind.WRITE, 8, "blocks", bank=bank)
    builder.event(Kind.READ, 12, 1, bank=bank, source=builder.source("finish", "", "host.c", 612))
    return builder
