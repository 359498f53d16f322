# SPDX-License-Identifier: Apache-2.0
"""Where each block of a trace lies. Built block by block, and stored when the trace is finished."""

from __future__ import annotations

from array import array
from collections.abc import Sequence
from typing import Generic, TypeVar

import numpy as np

from boardyard_schemas.traces.blocks import Block, Kind
from boardyard_schemas.traces.layout import BLOCK_SAMPLES, PAGE_ENTRIES, Layout, entry_samples
from boardyard_schemas.traces.models import MAX_TIME_NS

LEVELS = 16
_COLUMNS = 7 + LEVELS

Column = TypeVar("Column", bound=Sequence[int], covariant=True)


class Index(Generic[Column]):
    """Columns of integers. A run is a series of samples with no gap inside it."""

    def __init__(self, columns: Sequence[Column]) -> None:
        self.columns = columns
        self.block_offsets, self.block_stops, self.block_last_ns = columns[0:3]
        self.run_firsts, self.run_start_ns, self.run_last_ns = columns[3:6]
        self.event_offsets = columns[6]

    @property
    def samples(self) -> int:
        return self.block_stops[-1] if self.block_stops else 0

    def page_offsets(self, level: int) -> Column:
        return self.columns[6 + level]

    def block_first(self, block: int) -> int:
        return self.block_stops[block - 1] if block else 0

    def run_stop(self, run: int) -> int:
        return self.run_firsts[run + 1] if run + 1 < len(self.run_firsts) else self.samples


class GrowingIndex(Index["array[int]"]):
    """The index of a trace that is being written, or followed."""

    def __init__(self, layout: Layout, so_far: Index[Sequence[int]] | None = None) -> None:
        columns = so_far.columns if so_far else [()] * _COLUMNS
        super().__init__([array("q", column) for column in columns])
        self._layout = layout

    def add(self, block: Block) -> None:
        if block.kind is Kind.SAMPLES:
            self._add_samples(block)
        elif block.kind is Kind.PAGE:
            self._add_page(block)
        elif block.kind in (Kind.MARKER, Kind.NOTES):
            self.event_offsets.append(block.offset)
        elif block.kind is not Kind.INDEX:
            raise block.damage("is out of place")

    def encode(self) -> bytes:
        lengths = array("q", map(len, self.columns))
        return b"".join(column.tobytes() for column in (lengths, *self.columns))

    def _add_samples(self, block: Block) -> None:
        count, starts_run, first_ns, last_ns = block.fields
        earliest_ns = self.block_last_ns[-1] if self.samples else -MAX_TIME_NS
        if not (
            0 < count <= BLOCK_SAMPLES
            and block.length == self._layout.payload_size(count)
            and earliest_ns <= first_ns <= last_ns <= MAX_TIME_NS
            and (starts_run or self.samples)
        ):
            raise block.damage("does not follow from the blocks before it")
        if starts_run:
            self.run_firsts.append(self.samples)
            self.run_start_ns.append(first_ns)
            self.run_last_ns.append(last_ns)
        self.run_last_ns[-1] = last_ns
        self.block_offsets.append(block.offset)
        self.block_last_ns.append(last_ns)
        self.block_stops.append(self.samples + count)

    def _add_page(self, block: Block) -> None:
        level, number = block.fields[:2]
        if not (1 <= level <= LEVELS and number == len(self.page_offsets(level))):
            raise block.damage("does not follow from the blocks before it")
        if number >= pages_due(self.samples, level):
            raise block.damage("comes before its samples")
        self.page_offsets(level).append(block.offset)


def pages_due(samples: int, level: int) -> int:
    """A page waits for the sample after its last, which ends that one's interval."""
    return max(samples - 1, 0) // (PAGE_ENTRIES * entry_samples(level))


def read_index(file: memoryview, block: Block) -> Index[Sequence[int]]:
    """A stored index, whose columns stay in the file's memory."""
    words = block.payload(file).cast("q")
    lengths, position = list(words[:_COLUMNS]), _COLUMNS
    if position + sum(lengths) != len(words) or min(lengths) < 0:
        raise block.damage("has the wrong length")
    columns: list[Sequence[int]] = []
    for length in lengths:
        columns.append(words[position : position + length])
        position += length
    index = Index(columns)
    if not _is_consistent(index):
        raise block.damage("contradicts itself")
    return index


def _is_consistent(index: Index[Sequence[int]]) -> bool:
    blocks, runs = index.columns[0:3], index.columns[3:6]
    if any(len(column) != len(table[0]) for table in (blocks, runs) for column in table):
        return False
    if any(len(index.page_offsets(n)) > pages_due(index.samples, n) for n in range(1, LEVELS + 1)):
        return False
    if not (index.block_stops and index.run_firsts):
        return not (index.block_stops or index.run_firsts)
    run_times = np.column_stack([index.run_start_ns, index.run_last_ns]).ravel()
    counts = np.diff(index.block_stops, prepend=0)
    return bool(
        index.run_firsts[0] == 0
        and (np.diff(index.run_firsts, append=index.samples) > 0).all()
        and ((counts > 0) & (counts <= BLOCK_SAMPLES)).all()
        and (run_times[:-1] <= run_times[1:]).all()
        and -MAX_TIME_NS <= run_times[0] <= run_times[-1] <= MAX_TIME_NS
    )
