# SPDX-License-Identifier: Apache-2.0
"""How each register is used."""

import numpy as np

from boardyard_schemas.recordings import layout
from boardyard_schemas.recordings.inspecting.decoding import padded_hex
from boardyard_schemas.recordings.inspecting.index import EventIndex
from boardyard_schemas.recordings.layout import Flag, Kind, Records, SpanKind
from boardyard_schemas.recordings.models import RegisterStatistics, Statistics

MAX_REGISTERS = 2000
_COMMONEST = 3


def gather_statistics(index: EventIndex) -> Statistics:
    table = index.registers
    is_access = layout.is_any(index.kinds, layout.ACCESSES) & (table.bank_refs != 0)[table.numbers]
    accesses = np.flatnonzero(is_access)
    numbers = table.numbers[accesses].astype(np.min_scalar_type(len(table)))
    uses = np.bincount(numbers, minlength=len(table))
    grouped, stops = accesses[np.argsort(numbers, kind="stable")], np.cumsum(uses)
    waited_ns = _waited_ns(index)
    busiest = np.argsort(-uses, kind="stable")[: min(np.count_nonzero(uses), MAX_REGISTERS)]
    return Statistics(
        total=np.count_nonzero(uses),
        registers=[
            _of_register(index, n, grouped[stops[n] - uses[n] : stops[n]], int(waited_ns[n]))
            for n in busiest.tolist()
        ],
    )


def _waited_ns(index: EventIndex) -> Records:
    spans = index.recording.spans
    waits = spans[spans["kind"] == int(SpanKind.WAIT)]
    lengths_ns = index.times[waits["last"]] - index.times[waits["first"]]
    return np.bincount(index.registers.numbers[waits["first"]], lengths_ns, len(index.registers))


def _of_register(
    index: EventIndex, number: int, events: Records, waited_ns: int
) -> RegisterStatistics:
    table, register = index.registers, index.registers.known.get(number)
    kinds = np.bincount(index.kinds[events], minlength=Kind.POLL + 1)
    fixed = events[index.flags[events] & Flag.VALUE_IS_EXPRESSION == 0]
    values, counts = np.unique(index.values[fixed], return_counts=True)
    width = int(index.recording.events["width"][events[0]])
    commonest = np.argsort(-counts, kind="stable")[:_COMMONEST]
    return RegisterStatistics(
        name=table.name(number),
        bank=table.banks[table.bank_refs[number]].name,
        offset=hex(table.offsets[number]),
        description=register and register.description,
        varies=register and register.varies,
        reads=kinds[Kind.READ] + kinds[Kind.POLL],
        writes=kinds[Kind.WRITE],
        polls=kinds[Kind.POLL],
        waited_ns=waited_ns if index.recording.duration_ns else None,
        distinct_values=len(values),
        commonest=[(padded_hex(int(values[row]), width), counts[row]) for row in commonest],
        first=events[0],
    )
