# SPDX-License-Identifier: Apache-2.0
"""The device's address space: what is mapped when, and the bytes that were dumped."""

from bisect import bisect_right
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from boardyard_schemas.recordings import layout
from boardyard_schemas.recordings.inspecting.index import EventIndex
from boardyard_schemas.recordings.layout import ALL_BITS, Flag, Kind, Records

_KINDS = (Kind.MAP, Kind.UNMAP, Kind.UPLOAD, *layout.COPIES)
_MOST_LAYERS = 256
"""Uploads that one read looks through."""


@dataclass
class Mapping:
    address: int
    size: int
    permissions: int
    mapped_by: int
    unmapped_by: int | None = None

    @property
    def end(self) -> int:
        return self.address + self.size


class History:
    """Plays the mappings through. `mistakes` has the events that each complaint is true of."""

    def __init__(self, indexes: Records, events: Records) -> None:
        self.mappings: list[Mapping] = []
        self.mistakes: defaultdict[str, list[int]] = defaultdict(list)
        self.peak_bytes = self._live_bytes = 0
        self._live: list[Mapping] = []
        columns = [events[name].tolist() for name in ("kind", "address", "extent", "value", "link")]
        for index, kind, address, size, value, link in zip(indexes.tolist(), *columns, strict=True):
            if kind == Kind.MAP:
                self._map(Mapping(address, size, value, index))
            elif kind == Kind.UNMAP:
                self._unmap(index, address)
            elif link and not self._is_mapped(address, address + size):
                self.mistakes["Data goes to or comes from memory that is not mapped."].append(index)

    def _after(self, address: int) -> int:
        return bisect_right(self._live, address, key=lambda mapping: mapping.address)

    def _map(self, mapping: Mapping) -> None:
        self.mappings.append(mapping)
        place = self._after(mapping.address)
        neighbours = self._live[max(place - 1, 0) : place + 1]
        if mapping.end > ALL_BITS or not mapping.size:
            self.mistakes["A mapping is empty, or passes the last address."].append(
                mapping.mapped_by
            )
        elif any(n.address < mapping.end and mapping.address < n.end for n in neighbours):
            self.mistakes["A mapping overlaps another."].append(mapping.mapped_by)
        else:
            self._live.insert(place, mapping)
            self._live_bytes += mapping.size
            self.peak_bytes = max(self.peak_bytes, self._live_bytes)

    def _unmap(self, index: int, address: int) -> None:
        place = self._after(address) - 1
        if place < 0 or self._live[place].address != address:
            self.mistakes["Memory is unmapped that was not mapped."].append(index)
            return
        mapping = self._live.pop(place)
        mapping.unmapped_by = index
        self._live_bytes -= mapping.size

    def _is_mapped(self, start: int, end: int) -> bool:
        place = self._after(start) - 1
        for mapping in self._live[place : place + _MOST_LAYERS] if place >= 0 else ():
            if mapping.address > start or start >= end:
                break
            start = max(start, mapping.end)
        return start >= end


class DeviceMemory:
    """Knows only events whose address and size are numbers."""

    def __init__(self, index: EventIndex) -> None:
        computed = index.flags & (Flag.ADDRESS_IS_EXPRESSION | Flag.EXTENT_IS_EXPRESSION) != 0
        indexes = np.flatnonzero(layout.is_any(index.kinds, _KINDS) & ~computed)
        self._indexes = indexes[index.recording.events["bank"][indexes] == 0]
        self._events = index.recording.events[self._indexes]
        self._starts = self._events["address"].copy()
        self._ends = self._starts + np.minimum(self._events["extent"], ~self._starts)
        self._is_map = self._events["kind"] == int(Kind.MAP)
        self._is_dump = (self._events["kind"] == int(Kind.UPLOAD)) & (self._events["link"] != 0)
        self._dump = lru_cache(maxsize=8)(index.recording.dump)

    @cached_property
    def history(self) -> History:
        return History(self._indexes, self._events)

    def _over(self, wanted: Records, start: int, end: int, first: int, last: int | None) -> Records:
        low = int(np.searchsorted(self._indexes, first))
        high = None if last is None else int(np.searchsorted(self._indexes, last, "right"))
        rows = slice(low, high)
        overlap = (self._starts[rows] < min(end, ALL_BITS)) & (self._ends[rows] > start)
        return low + np.flatnonzero(wanted[rows] & overlap)

    def read(self, address: int, size: int, at: int | None) -> list[int | None]:
        """As the uploads up to event `at` left it. A new mapping starts with nothing known."""
        size = min(size, ALL_BITS + 1 - address)
        data, settled = np.full(size, -1, np.int16), np.zeros(size, bool)
        layers = self._over(self._is_dump | self._is_map, address, address + size, 0, at)
        for row in layers[::-1][:_MOST_LAYERS].tolist():
            start = int(self._starts[row]) - address
            part = slice(max(start, 0), min(int(self._ends[row]) - address, size))
            if self._is_dump[row] and not settled[part].all():
                dump = np.frombuffer(self._dump(int(self._events["link"][row])), np.uint8)
                fresh = dump[part.start - start : part.stop - start]
                data[part] = np.where(settled[part], data[part], fresh)
            settled[part] = True
        return [None if byte < 0 else byte for byte in data.tolist()]

    def dumped_bytes(self, mapping: Mapping) -> int:
        when = (mapping.mapped_by, mapping.unmapped_by)
        rows = self._over(self._is_dump, mapping.address, mapping.end, *when)
        rows = rows[np.argsort(self._starts[rows])]
        ends = np.minimum(self._ends[rows], min(mapping.end, ALL_BITS))
        covered = np.maximum.accumulate(np.append(np.uint64(mapping.address), ends))
        return int((covered[1:] - np.maximum(covered[:-1], self._starts[rows])).sum())
