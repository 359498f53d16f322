# SPDX-License-Identifier: Apache-2.0
"""A Perfetto trace: a counter for each series, and slices for phases, gaps and lanes.

It is protobuf, written directly: a message object for each sample would be a hundred times slower.
Field numbers are those of Perfetto's trace_packet.proto, track_event.proto and
track_descriptor.proto.
"""

from collections.abc import Generator, Iterator
from enum import IntEnum
from itertools import count

import numpy as np
from numpy.typing import NDArray

from boardyard_schemas.traces.exporting.excerpt import Excerpt
from boardyard_schemas.traces.lanes import LaneRow, Lanes
from boardyard_schemas.traces.models import MarkerKind, Phase

_PACKET = 1
_TIMESTAMP, _SEQUENCE, _TRACK_EVENT, _TRACK_DESCRIPTOR = 8, 10, 11, 60
_EVENT_TYPE, _EVENT_TRACK, _EVENT_NAME, _DOUBLE_VALUE = 9, 11, 23, 44
_UUID, _TRACK_NAME, _PARENT, _COUNTER, _DESCRIPTION = 1, 2, 5, 8, 14
_UNIT_NAME = 6

_GROUP = 1  # the track that holds all others
_TIME_BYTES = 8  # seven bits each. A varint may be padded, which gives all samples one size


class _Event(IntEnum):
    BEGIN = 1
    END = 2
    INSTANT = 3
    COUNTER = 4


def pieces(excerpt: Excerpt) -> Generator[bytes]:
    header, tracks = excerpt.header, count(_GROUP + 1)
    zero_ns = min(excerpt.start_ns, 0)  # Perfetto has no negative times
    title = f"Power ({header.origin})" + (f", {-zero_ns} ns later" if zero_ns else "")
    yield _descriptor(_GROUP, title, _field(_DESCRIPTION, header.source))

    counters = [(signal.name, signal.unit) for signal in excerpt.signals]
    counters += [(line, "logic") for line in header.digital]
    counter_tracks = [next(tracks) for _ in counters]
    for track, (name, unit) in zip(counter_tracks, counters, strict=True):
        counter = _field(_COUNTER, _field(_UNIT_NAME, unit))
        yield _descriptor(track, f"{name} ({unit})", _field(_PARENT, _GROUP), counter)

    for name, events in _slices(excerpt):
        track = next(tracks)
        yield _descriptor(track, name, _field(_PARENT, _GROUP))
        yield b"".join(_event(track, time_ns - zero_ns, kind, name) for time_ns, kind in events)

    if excerpt.lanes:
        yield from _lane_tracks(excerpt.lanes, excerpt, tracks, zero_ns)

    for block in excerpt.blocks():
        times_ns = block.times_ns - zero_ns
        for track, values in zip(counter_tracks, block.values, strict=False):
            known = ~np.isnan(values)
            yield _counter_events(track, times_ns[known], values[known])
        if block.digital is not None:
            for track, high in zip(counter_tracks[len(block.values) :], block.digital, strict=True):
                changes = np.diff(high, prepend=~high[:1])
                yield _counter_events(track, times_ns[changes], high[changes].astype(np.float32))


def _lane_tracks(
    lanes: Lanes, excerpt: Excerpt, tracks: Iterator[int], zero_ns: int
) -> Iterator[bytes]:
    """A group of their own, as their origin may not be the samples'. Each row is a track."""
    group = next(tracks)
    yield _descriptor(group, f"Lanes ({lanes.origin})")
    for lane in lanes.lanes:
        for number, row in enumerate(lane.rows, 1):
            track, name = next(tracks), lane.name + (f" ({number})" if number > 1 else "")
            yield _descriptor(track, name, _field(_PARENT, group))
            yield b"".join(
                _event(track, time_ns - zero_ns, kind, lanes.labels[label])
                for time_ns, kind, label in _row_events(row, excerpt)
            )


def _row_events(row: LaneRow, excerpt: Excerpt) -> Iterator[tuple[int, _Event, int]]:
    for start_ns, end_ns, label in zip(row.starts_ns, row.ends_ns, row.labels, strict=True):
        if start_ns < excerpt.end_ns and max(end_ns, start_ns + 1) > excerpt.start_ns:
            yield max(start_ns, excerpt.start_ns), _Event.BEGIN, label
            yield min(end_ns, excerpt.end_ns), _Event.END, label


def _slices(excerpt: Excerpt) -> Iterator[tuple[str, list[tuple[int, _Event]]]]:
    """A track for each name: slices on one track must nest, and only those of one name do."""
    info = excerpt.info
    if gaps := [Phase(name="", start_ns=gap.start_ns, end_ns=gap.end_ns) for gap in info.gaps]:
        yield "No readings", list(_nested(gaps, excerpt))
    named: dict[str, list[Phase]] = {}
    for phase in info.phases:
        named.setdefault(phase.name, []).append(phase)
    events = {name: list(_nested(phases, excerpt)) for name, phases in named.items()}
    for marker in info.markers:
        if marker.kind is MarkerKind.INSTANT:
            events.setdefault(marker.name, []).append((marker.time_ns, _Event.INSTANT))
    yield from events.items()


def _nested(phases: list[Phase], excerpt: Excerpt) -> Iterator[tuple[int, _Event]]:
    """Begins and ends in order, cut to the range, from phases in order of start."""
    open_until: list[int] = []
    for phase in phases:
        start_ns = max(phase.start_ns, excerpt.start_ns)
        while open_until and open_until[-1] <= start_ns:
            yield open_until.pop(), _Event.END
        yield start_ns, _Event.BEGIN
        end_ns = excerpt.end_ns if phase.end_ns is None else phase.end_ns
        open_until.append(min(end_ns, excerpt.end_ns))
    yield from ((end_ns, _Event.END) for end_ns in reversed(open_until))


def _counter_events(track: int, times_ns: NDArray[np.int64], values: NDArray[np.float32]) -> bytes:
    """Fills copies of one packet, whose time stands near its start and whose value ends it."""
    value = _varint(_DOUBLE_VALUE << 3 | 1) + bytes(8)
    event = _field(_EVENT_TYPE, _Event.COUNTER) + _field(_EVENT_TRACK, track) + value
    template = _packet(_field(_TIMESTAMP, 1 << 7 * _TIME_BYTES - 1), _field(_TRACK_EVENT, event))
    time_at = template.index(b"\x80" * (_TIME_BYTES - 1))
    packets = np.tile(np.frombuffer(template, np.uint8), (len(values), 1))
    for byte in range(_TIME_BYTES):
        more = 0x80 if byte < _TIME_BYTES - 1 else 0
        packets[:, time_at + byte] = times_ns >> 7 * byte & 0x7F | more
    packets[:, -8:] = values.astype("<f8").view(np.uint8).reshape(-1, 8)
    return packets.tobytes()


def _event(track: int, time_ns: int, kind: _Event, name: str) -> bytes:
    event = _field(_EVENT_TYPE, kind) + _field(_EVENT_TRACK, track)
    event += b"" if kind is _Event.END else _field(_EVENT_NAME, name)
    return _packet(_field(_TIMESTAMP, time_ns), _field(_TRACK_EVENT, event))


def _descriptor(track: int, name: str, *fields: bytes) -> bytes:
    descriptor = b"".join([_field(_UUID, track), _field(_TRACK_NAME, name), *fields])
    return _packet(_field(_TRACK_DESCRIPTOR, descriptor))


def _packet(*fields: bytes) -> bytes:
    return _field(_PACKET, b"".join([_field(_SEQUENCE, 1), *fields]))


def _field(number: int, value: int | str | bytes) -> bytes:
    if isinstance(value, int):
        return _varint(number << 3) + _varint(value)
    payload = value.encode() if isinstance(value, str) else value
    return _varint(number << 3 | 2) + _varint(len(payload)) + payload


def _varint(value: int) -> bytes:
    return bytes([value]) if value < 0x80 else bytes([value & 0x7F | 0x80]) + _varint(value >> 7)
