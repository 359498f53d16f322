# SPDX-License-Identifier: Apache-2.0
"""A trace file as it stood at one moment. Snapshots never change, so queries need no lock."""

import mmap
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from boardyard_schemas.traces.blocks import FRAME_SIZE, PREAMBLE, Block, Kind
from boardyard_schemas.traces.errors import DamageError
from boardyard_schemas.traces.index import GrowingIndex, Index, read_index
from boardyard_schemas.traces.layout import PAGE_ENTRIES, Columns, Layout
from boardyard_schemas.traces.models import Marker, TraceNotes
from boardyard_schemas.traces.pyramid import Pyramid
from boardyard_schemas.traces.timeline import Timeline

_REMEMBERED_BLOCKS = 32_768


class Payloads:
    """Checks each payload when it is first used, so that opening a trace reads none of them."""

    def __init__(self, file: memoryview, layout: Layout, checked: set[tuple[int, ...]]) -> None:
        self.file = file
        self.layout = layout
        self.checked = checked

    def samples(self, offset: int, count: int, last_ns: int) -> Columns:
        if (offset, count) not in self.checked:
            size = self.layout.payload_size(count)
            block = self._fetch(offset, size, Kind.SAMPLES)
            if block.length != size or block.fields[3] != last_ns:
                raise block.damage("disagrees with the index")
            times = self.layout.decode(block.payload(self.file), count).times_ns
            if times is not None and (
                (times[0], times[-1]) != block.fields[2:] or (times[1:] < times[:-1]).any()
            ):
                raise block.damage("has times that are out of order")
            self._remember(offset, count)
        return self.layout.decode(self.file[offset + FRAME_SIZE :], count)

    def page(self, offset: int, level: int, number: int) -> memoryview:
        size = PAGE_ENTRIES * self.layout.entry.itemsize
        if (offset, level, number) not in self.checked:
            block = self._fetch(offset, size, Kind.PAGE)
            if len(block.payload(self.file)) != size or block.fields[:2] != (level, number):
                raise block.damage("disagrees with the index")
            self._remember(offset, level, number)
        return self.file[offset + FRAME_SIZE :][:size]

    def _fetch(self, offset: int, size: int, kind: Kind) -> Block:
        """Asks the disk for this block alone. A page fault would read far on either side."""
        mapping, start = self.file.obj, offset - offset % mmap.PAGESIZE
        if isinstance(mapping, mmap.mmap) and 0 <= start < len(mapping):
            mapping.madvise(mmap.MADV_WILLNEED, start, offset + FRAME_SIZE + size - start)
        return Block.expect(self.file, offset, kind)

    def _remember(self, *key: int) -> None:
        if len(self.checked) >= _REMEMBERED_BLOCKS:
            self.checked.clear()
        self.checked.add(key)


@dataclass(frozen=True)
class Snapshot:
    """The whole blocks in the first `end` bytes of a file."""

    payloads: Payloads
    index: Index[Sequence[int]]
    end: int
    finished: bool
    events: Sequence[Marker | TraceNotes]

    @classmethod
    def of_header(cls, file: memoryview) -> Self | None:
        """The trace before its first sample, or None if the file ends inside the header."""
        block = Block.read(file, len(PREAMBLE))
        if block is None:
            return None
        if block.kind is not Kind.HEADER:
            raise block.damage("stands where the header should")
        layout = Layout.read(file, block)
        return cls(Payloads(file, layout, set()), GrowingIndex(layout), block.end, False, [])

    def extended(self, file: memoryview) -> "Snapshot":
        """The snapshot of the same file now that it is longer. Only what is new is read."""
        if self.finished:
            raise DamageError(f"it ends at byte {self.end}, but is followed by more bytes")
        layout = self.payloads.layout
        index, end = _stored_index(file), len(file)
        finished = index is not None
        if index is None:
            index = growing = GrowingIndex(layout, self.index)
            end = self.end
            while block := Block.read(file, end):
                if block.kind is Kind.END:
                    raise block.damage("is followed by more bytes")
                growing.add(block)
                end = block.end
        events = [_event(file, offset) for offset in index.event_offsets[len(self.events) :]]
        payloads = Payloads(file, layout, self.payloads.checked)
        return Snapshot(payloads, index, end, finished, [*self.events, *events])

    @cached_property
    def pyramid(self) -> Pyramid:
        # The loaders must not refer to the snapshot: a cycle would keep the file mapped.
        payloads, index = self.payloads, self.index

        def load_samples(block: int) -> Columns:
            count = index.block_stops[block] - index.block_first(block)
            return payloads.samples(index.block_offsets[block], count, index.block_last_ns[block])

        def load_page(level: int, number: int) -> memoryview:
            return payloads.page(index.page_offsets(level)[number], level, number)

        return Pyramid(Timeline(payloads.layout, index, load_samples), load_page)

    @property
    def timeline(self) -> Timeline:
        return self.pyramid.timeline


def _stored_index(file: memoryview) -> Index[Sequence[int]] | None:
    try:
        last = Block.read(file, len(file) - FRAME_SIZE)
    except DamageError:  # an unfinished file seldom ends with a frame
        return None
    if last is None or last.kind is not Kind.END:
        return None
    return read_index(file, Block.expect(file, last.fields[0], Kind.INDEX))


def _event(file: memoryview, offset: int) -> Marker | TraceNotes:
    block = Block.expect(file, offset, Kind.MARKER, Kind.NOTES)
    if block.kind is Kind.MARKER:
        return block.model(file, Marker)
    return block.model(file, TraceNotes)
