# SPDX-License-Identifier: Apache-2.0
"""Says where each value on a path comes from, by holding the runs against each other."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from boardyard_workers.experiments.driverlet.deriving import relations
from boardyard_workers.experiments.driverlet.deriving.relations import Column, Known, varying_bits
from boardyard_workers.experiments.driverlet.deriving.runs import Action, Op, Run

_RECENT_READS = 16


class Origin(NamedTuple):
    """Of one step's value. With neither an operand nor an offset, the device chooses it."""

    operand: int | str | None = None
    data_offset: int | None = None
    """It is this word of the request's data."""
    serial: str | None = None
    """It is new for each request, as a command's tag is, and gets this name."""


class UnexplainedError(Exception):
    def __init__(self, position: int, column: Column) -> None:
        self.position, self.column = position, column


def region_name(number: int) -> str:
    return f"dma{number}"


def read_name(position: int) -> str:
    return f"read{position}"


class Explainer:
    """`used` has the names of the reads that some expression needs."""

    def __init__(self, runs: Sequence[Run]) -> None:
        self._path = runs[0].path
        self._requests = [run.request for run in runs if run.request]
        self.columns: list[Column] = list(
            zip(*([s.value for s in r.steps] for r in runs), strict=True)
        )
        self._regions: dict[int, tuple[Column, int]] = {}
        self._reads: list[Known] = []
        self._inputs = (
            [Known("sector", [r.sector for r in self._requests])] if self._requests else []
        )
        self.used: set[str] = set()
        self.origins = [self._origin(*step) for step in enumerate(self._path)]

    def _origin(self, position: int, action: Action) -> Origin:
        column = self.columns[position]
        if action.op is Op.REGION:
            self._regions[action.within] = column, action.size
        elif action.op is Op.RELEASE:
            del self._regions[action.within]
        elif action.op in (Op.READ, Op.WRITE) and (offset := self._in_data(column)) is not None:
            return Origin(data_offset=offset)
        elif action.op is Op.READ:
            if varying_bits(column):
                self._reads.append(Known(read_name(position), column))
            return Origin(self._pointer(column))
        elif action.op is not Op.INTERRUPT:
            return self._given(position, action, column)
        return Origin()

    def _given(self, position: int, action: Action, column: Column) -> Origin:
        # A pointer comes first: Linux may use one address every time, but the replayer another.
        if pointer := self._pointer(column):
            return Origin(pointer)
        # With no request, what varies in memory is left from its last use, or is a device's own.
        if not self._requests and action.op is not Op.WRITE:
            is_meant = action.op is Op.TO_DEVICE and not varying_bits(column)
            return Origin(column[0] if is_meant else None)
        if not varying_bits(column):
            return Origin(column[0])
        if expression := self._from_inputs(position, column):
            return Origin(expression)
        if action.op is Op.FROM_DEVICE:
            return Origin()
        if expression := self._from_reads(column):
            return Origin(expression)
        if action.op is Op.TO_DEVICE and all(a < b for a, b in pairwise(column)):
            self._inputs.append(Known(name := f"serial{len(self._inputs)}", column))
            return Origin(name, serial=name)
        raise UnexplainedError(position, column)

    def _in_data(self, column: Column) -> int | None:
        offsets = {r.offset_of(value) for r, value in zip(self._requests, column, strict=False)}
        return offsets.pop() if len(offsets) == 1 else None

    def _pointer(self, column: Column) -> str | None:
        for number, (addresses, size) in reversed(self._regions.items()):
            offsets = {value - address for value, address in zip(column, addresses, strict=True)}
            if len(offsets) == 1 and 0 <= (offset := offsets.pop()) < size:
                return relations.plus(region_name(number), offset)
        return None

    def _from_inputs(self, position: int, column: Column) -> str | None:
        if found := next(filter(None, (relations.scaled(column, k) for k in self._inputs)), None):
            return found
        if not self._requests or not (offsets := self._sector_offsets(column)):
            return None
        # The high bytes of a sum fit many offsets. The word with its lowest byte fits just one.
        for neighbour in (
            self.columns[position + 1 : position + 2] + self.columns[position - 1 : position]
        ):
            offsets = offsets & self._sector_offsets(neighbour) or offsets
        return relations.rearranged(column, self._inputs[0], min(offsets))

    def _sector_offsets(self, column: Column) -> set[int]:
        """A driver that splits a request asks for sectors further on."""
        offsets = range(self._requests[0].blocks)
        return {
            offset for offset in offsets if relations.rearranged(column, self._inputs[0], offset)
        }

    def _from_reads(self, column: Column) -> str | None:
        for known in reversed(self._reads[-_RECENT_READS:]):
            if found := relations.scaled(column, known) or relations.modified(column, known):
                self.used.add(known.name)
                return found
        return None
