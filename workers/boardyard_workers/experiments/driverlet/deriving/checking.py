# SPDX-License-Identifier: Apache-2.0
"""Holds a template against a run that it was not derived from.

The template is read back from its file and run against the recorded driver: the device answers as
it did then, and the template must write just what Linux wrote.
"""

from collections import deque
from collections.abc import Sequence

from boardyard_schemas.recordings import expressions, layout
from boardyard_schemas.recordings.layout import Kind, Records
from boardyard_schemas.recordings.reader import Recording
from boardyard_workers.experiments.driverlet.deriving.runs import Op, Run, Step, Window
from boardyard_workers.experiments.driverlet.deriving.template import DerivingError


def check(template: Recording, run: Run, windows: Sequence[Window]) -> None:
    rehearsal = _Rehearsal(template, run, windows)
    for expression, _ in template.sections["constraints"].tolist():
        if not rehearsal.evaluate(expression):
            raise DerivingError(f"{template.value_of('name')} does not cover {run.request}.")
    for index, event in enumerate(template.events):
        if event["kind"] == Kind.TIMESTAMP:
            rehearsal.choose_serial(event, template.events[index + 1])
        if not rehearsal.agrees(event):
            source = template.source(int(event["source"]))
            where = f" ({source.file}:{source.line})" if source else ""
            raise DerivingError(
                f"Event {index} of {template.value_of('name')}{where} is not what the driver did "
                "in a run that was held back."
            )
    if rehearsal.steps or rehearsal.moved != (run.request.data() if run.request else b""):
        raise DerivingError(f"{template.value_of('name')} does less than the driver did.")


def _bytes(address: int, value: int, size: int) -> dict[int, int]:
    return {address + at: value >> 8 * at & 0xFF for at in range(size)}


class _Rehearsal:
    def __init__(self, template: Recording, run: Run, windows: Sequence[Window]) -> None:
        self._template, self._windows = template, windows
        self.steps = deque(
            step for step in run.steps if step.action.op not in (Op.REGION, Op.RELEASE)
        )
        self._regions = [step for step in run.steps if step.action.op is Op.REGION]
        self._allocated = 0
        self._memory: dict[int, int] = {}
        self._data = run.request.data() if run.request else b""
        self.moved = bytearray(len(self._data))
        given = run.request._asdict() if run.request else {}
        self._values = {v: int(given.get(v.name, 0)) for v in template.recorded_values}

    def evaluate(self, ref: int) -> int | None:
        return expressions.evaluate(self._template.expression(ref), self._values)

    def agrees(self, event: Records) -> bool:
        address, value, extent = (
            self.evaluate(int(event[field])) or 0 if event["flags"] & flag else int(event[field])
            for field, flag in layout.EXPRESSION_FLAGS.items()
        )
        kind = Kind(int(event["kind"]))
        if kind is Kind.WAIT_IRQ:
            step = self._next(Op.INTERRUPT)
            return step is not None and step.action.within == value
        if kind is Kind.DMA_ALLOC:
            return self._allocate(event, extent, is_cleared=bool(value))
        if kind in layout.COPIES:
            return self._copy(event, address, value, extent)
        if kind is Kind.WRITE and not event["bank"]:
            self._memory.update(_bytes(address, value, int(event["width"])))
        elif kind in layout.ACCESSES:
            op = Op.WRITE if kind is Kind.WRITE else Op.READ
            seen = (
                self._register(event, op, address) if event["bank"] else self._load(event, address)
            )
            self._set(event, seen or 0)
            return seen is not None and not (seen ^ value) & extent
        return True

    def choose_serial(self, event: Records, stored_by: Records) -> None:
        """Any would do, so it is given the one that Linux chose for the same place."""
        address = self.evaluate(int(stored_by["address"]))
        stores = (step for step in self.steps if step.action.op is Op.TO_DEVICE)
        self._set(event, next((step.value for step in stores if self._address(step) == address), 0))

    def _set(self, event: Records, result: int) -> None:
        if event["variable"]:
            self._values[self._template.variable(int(event["variable"]))] = result

    def _address(self, step: Step) -> int:
        return self._regions[step.action.within].value + step.action.offset

    def _allocate(self, event: Records, size: int, is_cleared: bool) -> bool:
        region = self._regions[self._allocated]
        self._allocated += 1
        self._set(event, region.value)
        if is_cleared:
            self._memory.update(_bytes(region.value, 0, size))
        return region.action.size == size

    def _next(self, op: Op) -> Step | None:
        """None too if memory does not hold what Linux had put there by then."""
        while self.steps and self.steps[0].action.op is Op.TO_DEVICE:
            step = self.steps.popleft()
            if (
                not _bytes(self._address(step), step.value, step.action.size).items()
                <= self._memory.items()
            ):
                return None
        if not self.steps or self.steps[0].action.op is not op:
            return None
        step = self.steps.popleft()
        while self.steps and self.steps[0].action.op is Op.FROM_DEVICE:
            answer = self.steps.popleft()
            self._memory.update(_bytes(self._address(answer), answer.value, answer.action.size))
        return step

    def _register(self, event: Records, op: Op, offset: int) -> int | None:
        base = self._template.sections["banks"]["base"][event["bank"] - 1]
        step = self._next(op)
        if step and (self._windows[step.action.within].base, step.action.offset) == (base, offset):
            return step.value
        return None

    def _load(self, event: Records, address: int) -> int:
        places = range(address, address + int(event["width"]))
        return int.from_bytes([self._memory.get(place, 0) for place in places], "little")

    def _copy(self, event: Records, address: int, offset: int, size: int) -> bool:
        if event["bank"]:
            op = Op.WRITE if event["kind"] == Kind.COPY_IN else Op.READ
            words = [self._register(event, op, address) or 0 for _ in range(size // 4)]
            data = b"".join(word.to_bytes(4, "little") for word in words)
        else:
            region = next(
                (r for r in reversed(self._regions[: self._allocated]) if r.value == address), None
            )
            data = self._data[region.action.offset :][: region.action.size] if region else b""
        self.moved[offset : offset + size] = data
        return len(data) == size
