# SPDX-License-Identifier: Apache-2.0
"""A recording at a glance."""

from typing import Any

import numpy as np

from boardyard_schemas.base import Origin
from boardyard_schemas.recordings import layout
from boardyard_schemas.recordings.devices.catalog import Catalog
from boardyard_schemas.recordings.layout import Kind, SpanKind
from boardyard_schemas.recordings.models import Bank, RecordingSummary
from boardyard_schemas.recordings.reader import Recording
from boardyard_schemas.recordings.registers import NamedBank, name_banks


def banks_of(recording: Recording, catalog: Catalog) -> list[NamedBank]:
    records = recording.sections["banks"].tolist()
    return name_banks([(recording.text(r[0]), recording.text(r[1])) for r in records], catalog)


def system_of(recording: Recording) -> Any:
    system = recording.value_of("system")
    return system if system in ("gpurip", "driverlet") else "log"


def summarize(recording: Recording, catalog: Catalog) -> RecordingSummary:
    events = recording.events
    kinds = events["kind"].copy()
    counts = np.bincount(kinds, minlength=max(Kind) + 1)
    of_registers = np.bincount(kinds[events["bank"] != 0], minlength=max(Kind) + 1)
    spans = np.bincount(recording.spans["kind"], minlength=max(SpanKind) + 1)
    dumps = events["link"][kinds == int(Kind.UPLOAD)]
    dumped_bytes = recording.sections["dumps"]["size"][dumps[dumps != 0] - 1].astype(np.int64)
    origin = recording.value_of("origin")
    records = zip(
        banks_of(recording, catalog)[1:], recording.sections["banks"].tolist(), strict=True
    )
    return RecordingSummary(
        name=recording.value_of("name") or "recording",
        format=recording.value_of("format") or "boardyard",
        version=layout.VERSION,
        system=system_of(recording),
        device=recording.value_of("device"),
        origin=next((known for known in Origin if known == origin), Origin.IMPORTED),
        banks=[
            Bank(
                name=bank.name,
                device=recording.text(device) or None,
                base=hex(base) if base else None,
                size=size,
                named=bank.block is not None,
            )
            for bank, (_, device, base, size) in records
        ],
        events=len(events),
        reads=of_registers[Kind.READ] + of_registers[Kind.POLL],
        writes=of_registers[Kind.WRITE],
        polls=counts[Kind.POLL],
        jobs=spans[SpanKind.JOB],
        requests=spans[SpanKind.REQUEST],
        interrupts=spans[SpanKind.INTERRUPT],
        regions=counts[Kind.MAP],
        dumped_pages=(-(-dumped_bytes // layout.PAGE_BYTES)).sum(),
        parameters=(recording.sections["variables"]["event"] == 0).sum(),
        duration_ns=recording.duration_ns,
        warnings=recording.values_of("warning"),
    )
