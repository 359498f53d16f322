# SPDX-License-Identifier: Apache-2.0
"""Puts events into words."""

from functools import lru_cache
from typing import Any, NamedTuple

from boardyard_schemas.recordings import expressions, layout
from boardyard_schemas.recordings.devices.model import Register
from boardyard_schemas.recordings.inspecting.decoding import fields_text, padded_hex
from boardyard_schemas.recordings.inspecting.index import EventIndex
from boardyard_schemas.recordings.inspecting.summary import system_of
from boardyard_schemas.recordings.layout import Flag, Kind, Permission
from boardyard_schemas.recordings.models import Event
from boardyard_schemas.units import counted

# In each, the GPURip paper's name for the action, then the driverlet paper's for the event.
_ACTIONS = {
    Kind.READ: (
        "RegReadOnce({target}, {value}, {mask})",
        "{result}read({target}, {test}, {width})",
    ),
    Kind.WRITE: ("RegWrite({target}, {mask}, {value})", "write({target}, {value})"),
    Kind.POLL: (
        "RegReadWait({target}, {mask}, {value}, {timeout})",
        "{result}poll({target}, {body}{test})",
    ),
    Kind.WAIT_IRQ: ("WaitIrq({timeout})", "wait_for_irq({number})"),
    Kind.DELAY: ("delay({number})",),
    Kind.DMA_ALLOC: ("{result}dma_alloc({size})",),
    Kind.RANDOM: ("{result}get_rand_bytes({size})",),
    Kind.TIMESTAMP: ("{result}get_ts({size})",),
    Kind.PAGE_TABLE: ("SetGPUPgtable({target})",),
    Kind.MAP: ("MapGPUMem({size}, {target})",),
    Kind.UNMAP: ("UnMapGPUMem({target})",),
    Kind.UPLOAD: ("Upload({dump}, {target})",),
    Kind.COPY_IN: ("CopyToGPU({target}, {buffer})", "write({target}, {buffer}, {size})"),
    Kind.COPY_OUT: ("CopyFromGPU({target}, {buffer})", "{buffer} = read({target}, {size})"),
    Kind.MARK: ("{mark}",),
}
_TEXTS = {
    Kind.WAIT_IRQ: "line {number}",
    Kind.DELAY: "{number} µs",
    Kind.DMA_ALLOC: "{result}{size} bytes",
    Kind.RANDOM: "{result}{size} bytes",
    Kind.TIMESTAMP: "{result}{size} bytes",
    Kind.PAGE_TABLE: "{dump}",
    Kind.MAP: "{size} bytes {permissions}",
    Kind.UNMAP: "",
    Kind.UPLOAD: "{size} bytes, {dump}",
    Kind.COPY_IN: "{size} bytes from {buffer}",
    Kind.COPY_OUT: "{size} bytes to {buffer}",
    Kind.MARK: "{mark}",
}
_UNADDRESSED = (Kind.WAIT_IRQ, Kind.DELAY, Kind.DMA_ALLOC, Kind.RANDOM, Kind.TIMESTAMP, Kind.MARK)


class Record(NamedTuple):
    """An event as the file has it."""

    time_ns: int
    address: int
    value: int
    extent: int
    constraint: int
    timeout_us: int
    link: int
    source: int
    line: int
    variable: int
    flags: int
    kind: Kind
    bank: int
    width: int

    def expression_for(self, field: str) -> int:
        """Its ref, or 0 if the field is a number."""
        ref: int = getattr(self, field)
        return ref if field == "constraint" or self.flags & layout.EXPRESSION_FLAGS[field] else 0


def permissions_text(bits: int) -> str:
    letters = zip("rwx", Permission, strict=True)
    return "".join(letter if bits & bit else "-" for letter, bit in letters) if bits else ""


class Rows:
    def __init__(self, index: EventIndex) -> None:
        self._index = index
        self._recording = index.recording
        self._is_timed = index.recording.duration_ns is not None
        self._source = lru_cache(maxsize=4096)(index.recording.source)

    def record(self, index: int) -> Record:
        *fields, kind, bank, width, _, _ = self._recording.events[index].tolist()
        return Record._make([*fields, Kind(kind), bank, width])

    def register(self, index: int) -> Register | None:
        return self._index.registers.known.get(int(self._index.registers.numbers[index]))

    def event(self, index: int) -> Event:
        record = self.record(index)
        is_access = record.kind in layout.ACCESSES
        has_value = is_access and not record.expression_for("value")
        kind: Any = record.kind.name.lower()
        return Event(
            index=index,
            time_ns=record.time_ns if self._is_timed else None,
            kind=kind,
            target=self._target(index, record),
            value=padded_hex(record.value, record.width) if has_value else None,
            text=self._access_text(index, record) if is_access else self._text(index, record),
            folded=self._index.folded(index) if record.kind == Kind.POLL else 0,
            repeat=bool(record.flags & Flag.REPEAT),
            context="interrupt"
            if record.flags & Flag.IN_INTERRUPT
            else "softirq"
            if record.flags & Flag.IN_SOFTIRQ
            else "task",
            inferred=bool(record.flags & Flag.INFERRED),
            source=self._source(record.source),
        )

    def action(self, index: int) -> str:
        record, forms = self.record(index), _ACTIONS[self.record(index).kind]
        device = self._index.registers.banks[record.bank].device
        is_gpu = device and any(activity.kind == "job" for activity in device.activities)
        system = system_of(self._recording)
        as_gpurip = system == "gpurip" or (system == "log" and (is_gpu or not record.bank))
        return forms[0 if as_gpurip else -1].format_map(self._parts(index, record))

    def _spell(self, ref: int) -> str:
        return expressions.spell(self._recording.expression(ref))

    def _operand(self, record: Record, field: str, form: str = "#x") -> str:
        ref = record.expression_for(field)
        return self._spell(ref) if ref else format(getattr(record, field), form)

    def _target(self, index: int, record: Record) -> str:
        table = self._index.registers
        if record.kind in _UNADDRESSED:
            return ""
        if not record.bank:
            return self._operand(record, "address")
        if record.expression_for("address"):
            return f"{table.banks[record.bank].name}[{self._operand(record, 'address')}]"
        return table.name(int(table.numbers[index]))

    def _result(self, record: Record) -> str:
        return self._recording.variable(record.variable).name if record.variable else ""

    def _test(self, record: Record) -> str:
        tests = [self._spell(record.constraint)] if record.constraint else []
        if self._is_masked(record) and record.extent:
            value = self._operand(record._replace(value=_checked_value(record)), "value")
            tests.append(f"& {self._operand(record, 'extent')} == {value}")
        elif record.extent:
            tests.append(f"== {self._operand(record, 'value')}")
        return ", ".join(tests) or "any value"

    def _is_masked(self, record: Record) -> bool:
        return bool(record.expression_for("extent")) or record.extent != layout.width_mask(
            record.width
        )

    def _access_text(self, index: int, record: Record) -> str:
        if record.expression_for("value"):
            parts = [f"= {self._operand(record, 'value')}"]
        else:
            parts = [fields_text(self.register(index), record.value)]
        if record.variable:
            parts.append(f"→ {self._result(record)}")
        if record.kind == Kind.WRITE and self._is_masked(record):
            parts.append(f"[bits {self._operand(record, 'extent')}]")
        elif record.constraint or self._is_masked(record):
            parts.append(f"[{'until ' * (record.kind == Kind.POLL)}{self._test(record)}]")
        return " ".join(filter(None, parts))

    def _text(self, index: int, record: Record) -> str:
        if record.kind == Kind.WAIT_IRQ and record.flags & Flag.INFERRED:
            return ""
        return _TEXTS[record.kind].format_map(self._parts(index, record)).strip()

    def _parts(self, index: int, record: Record) -> dict[str, object]:
        buffer = ""
        if record.kind in layout.COPIES:
            buffer = self._recording.text(self._recording.sections["buffers"][record.link - 1][0])
            buffer += f"[{self._operand(record, 'value')}]" if record.value else ""
        return {
            "target": self._target(index, record),
            "value": self._operand(record._replace(value=_checked_value(record)), "value"),
            "number": self._operand(record, "value", "d"),
            "mask": self._operand(record, "extent"),
            "size": self._operand(record, "extent", "d"),
            "width": record.width,
            "body": f"the next {counted(record.link, 'event')}, " if record.link else "",
            "test": self._test(record),
            "timeout": f"{record.timeout_us} µs" if record.timeout_us else "default",
            "result": f"{self._result(record)} = " if record.variable else "",
            "permissions": permissions_text(record.value),
            "dump": f"dump {record.link}" if record.link else "no dump",
            "buffer": buffer,
            "mark": self._recording.text(record.link) if record.kind == Kind.MARK else "",
        }


def _checked_value(record: Record) -> int:
    is_computed = record.expression_for("value") or record.expression_for("extent")
    return record.value if is_computed or not record.width else record.value & record.extent
