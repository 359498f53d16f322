# SPDX-License-Identifier: Apache-2.0
"""The device's address space: what is mapped when, and the bytes that were dumped."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from boardyard_schemas.recordings import layout
from boardyard_schemas.recordings.inspecting.index import EventIndex
from boardyard_schemas.recordings.layout import ALL_BITS, Flag, Kind, Records

_KINDS = (Kind.MAP, Kind.UNMAP, Kind.UPLOAD, *layout.COPIES)
MAX_LIVE_MAPPINGS = 1 << 17
_LAYERS_AT_ONCE = 4096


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
        self._edges: list[int] = []
        """Where mapped memory starts and stops, by turns. Neighbours have none between them."""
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
        elif len(self._live) == MAX_LIVE_MAPPINGS:
            message = f"There are over {MAX_LIVE_MAPPINGS:,} mappings at once."
            self.mistakes[message].append(mapping.mapped_by)
        else:
            self._live.insert(place, mapping)
            self._toggle_edges(mapping)
            self._live_bytes += mapping.size
            self.peak_bytes = max(self.peak_bytes, self._live_bytes)

    def _unmap(self, index: int, address: int) -> None:
        place = self._after(address) - 1
        if place < 0 or self._live[place].address != address:
            self.mistakes["Memory is unmapped that was not mapped."].append(index)
            return
        mapping = self._live.pop(place)
        mapping.unmapped_by = index
        self._toggle_edges(mapping)
        self._live_bytes -= mapping.size

    def _toggle_edges(self, mapping: Mapping) -> None:
        for edge in (mapping.address, mapping.end):
            place = bisect_left(self._edges, edge)
            if self._edges[place : place + 1] == [edge]:
                del self._edges[place]
            else:
                self._edges.insert(place, edge)

    def _is_mapped(self, start: int, end: int) -> bool:
        place = bisect_right(self._edges, start)
        return start >= end or (place % 2 == 1 and end <= self._edges[place])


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

    @cached_property
    def _distinct_dumps(self) -> Records:
        """The rows of uploads, less those that go where one went under the same mappings."""
        rows = np.flatnonzero(self._is_dump)
        eras = np.cumsum(layout.is_any(self._events["kind"], (Kind.MAP, Kind.UNMAP)))
        keys = np.stack([self._starts[rows], self._ends[rows], eras[rows].astype(np.uint64)])
        order = np.lexsort(keys)
        is_first = np.ones(len(rows), bool)
        is_first[1:] = np.diff(keys[:, order]).any(axis=0)
        return np.sort(rows[order[is_first]])

    def _rows_up_to(self, event: int | None) -> int:
        if event is None:
            return len(self._indexes)
        return int(np.searchsorted(self._indexes, event, "right"))

    def _overlap(self, rows: Records | slice, start: int, end: int) -> Records:
        meets: Records = (self._starts[rows] < min(end, ALL_BITS)) & (self._ends[rows] > start)
        return meets

    def read(self, address: int, size: int, at: int | None) -> list[int | None]:
        """As the uploads up to event `at` left it. A new mapping starts with nothing known."""
        size = min(size, ALL_BITS + 1 - address)
        owners, data = self._owners(address, size, at), np.full(size, -1, np.int16)
        owned = np.flatnonzero(owners >= 0)
        owned = owned[self._is_dump[owners[owned]]]
        links = self._events["link"][owners[owned]]
        for link in np.unique(links).tolist():
            part = owned[links == link]
            offsets = part.astype(np.uint64) + np.uint64(address) - self._starts[owners[part]]
            data[part] = np.frombuffer(self._dump(link), np.uint8)[offsets]
        return [None if byte < 0 else byte for byte in data.tolist()]

    def _owners(self, address: int, size: int, at: int | None) -> Records:
        """For each byte, the row of the last upload or mapping that covers it, or -1."""
        rows = slice(self._rows_up_to(at))
        is_layer = self._is_dump[rows] | self._is_map[rows]
        layers = np.flatnonzero(is_layer & self._overlap(rows, address, address + size))[::-1]
        owners = np.full(size, -1)
        for batch in np.split(layers, range(_LAYERS_AT_ONCE, len(layers), _LAYERS_AT_ONCE)):
            starts = (np.maximum(self._starts[batch], address) - address).astype(np.intp)
            stops = np.minimum(self._ends[batch] - address, size).astype(np.intp)
            while True:
                free_before = np.append(0, np.cumsum(owners < 0))
                if not (shows := free_before[stops] > free_before[starts]).any():
                    break
                latest = shows.argmax()
                part = owners[starts[latest] : stops[latest]]
                part[part < 0] = batch[latest]
            if not free_before[-1]:
                break
        return owners

    def dumped_bytes(self, mapping: Mapping) -> int:
        life = [self._rows_up_to(mapping.mapped_by), self._rows_up_to(mapping.unmapped_by)]
        rows = self._distinct_dumps[slice(*np.searchsorted(self._distinct_dumps, life))]
        rows = rows[self._overlap(rows, mapping.address, mapping.end)]
        rows = rows[np.argsort(self._starts[rows])]
        ends = np.minimum(self._ends[rows], min(mapping.end, ALL_BITS))
        covered = np.maximum.accumulate(np.append(np.uint64(mapping.address), ends))
        return int((covered[1:] - np.maximum(covered[:-1], self._starts[rows])).sum())
