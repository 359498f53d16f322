# SPDX-License-Identifier: Apache-2.0
"""Makes DriverShim's log a recording, whose inputs are the network's and its packed weights."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from boardyard_schemas.base import Origin
from boardyard_schemas.recordings.builder import RecordingBuilder
from boardyard_schemas.recordings.layout import MAX_DUMP_BYTES, Kind, Permission, Role, SpanKind
from boardyard_workers.experiments.codry import placeholders
from boardyard_workers.experiments.codry.placeholders import (
    FIRST_ADDRESS,
    FIRST_INPUT,
    FIRST_WEIGHT,
    Words,
)
from boardyard_workers.experiments.gpurip.networks import Network
from boardyard_workers.experiments.gpurip.recording.actions import Actions
from boardyard_workers.experiments.gpurip.recording.log import (
    Entry,
    Note,
    RecordingError,
    entries_in,
)

_OUTCOMES = ("waited", "speculated", "mispredicted")
_ADDRESS_TAGS = 1 << 28


class Assembled(NamedTuple):
    builder: RecordingBuilder
    order: NDArray[np.intp]
    """ncnn's packed layout: for each of its words, which word of the .bin file that is."""

    def packed(self, weights: Path) -> Words:
        return np.fromfile(weights, "<u4")[self.order]


class _Stretch(NamedTuple):
    note: Note
    address: int
    content: bytearray


def assemble(network: Network, log: bytes, outputs: bytes, origin: Origin) -> Assembled:
    """`outputs` are what the stack read. Raises RecordingError."""
    entries = list(_joined(log))
    weights = placeholders.for_weights(network)
    words = [
        np.frombuffer(each.content, "<u4")
        for each in entries
        if isinstance(each, _Stretch) and each.note == Note.PLACEHOLDERS
    ]
    found = np.concatenate([np.zeros(0, np.uint32), *words])
    given = np.concatenate([weights[weights != 0], placeholders.for_input(network)])
    if not np.array_equal(np.unique(found), given):
        raise RecordingError(
            "Not all weights and inputs reach the GPU as they are, so ncnn must have computed "
            "with some. Those cannot stay with the client."
        )
    order = found[found < FIRST_INPUT].astype(np.intp) - FIRST_WEIGHT
    assembly = _Assembly(network, len(order), origin)
    for each in entries:
        assembly.add(each)
    return Assembled(assembly.finish(np.frombuffer(outputs, "<u4")), order)


def _joined(log: bytes) -> Iterator[Entry | _Stretch]:
    """The log has memory a page at a time."""
    last: _Stretch | None = None
    for entry, payload in entries_in(log):
        if entry.note not in (Note.METASTATE, Note.PLACEHOLDERS):
            last = None
            yield entry
        elif len(payload) % 4:
            raise RecordingError(f"The log has part of a word at {entry.first:#x}.")
        elif (
            last
            and (last.note, last.address + len(last.content)) == (entry.note, entry.first)
            and len(last.content) + len(payload) <= MAX_DUMP_BYTES
        ):
            last.content.extend(payload)
        else:
            yield (last := _Stretch(entry.note, entry.first, bytearray(payload)))


def _runs(numbers: NDArray[np.int64]) -> Iterator[tuple[int, int, int]]:
    """Of numbers that count up by one: each run's position, first number and length."""
    starts = np.flatnonzero(np.diff(numbers, prepend=numbers[:1]) != 1)
    lengths = np.diff(starts, append=len(numbers))
    return zip(starts.tolist(), numbers[starts].tolist(), lengths.tolist(), strict=True)


class _Assembly:
    def __init__(self, network: Network, weight_count: int, origin: Origin) -> None:
        self._builder = builder = RecordingBuilder(network.name, "gpurip", "v3d", origin)
        self._actions, whole = Actions(builder), network.whole()
        (given,), (self._result,) = whole.inputs, whole.outputs
        self._input = builder.buffer(given.blob, Role.INPUT, given.size_bytes)
        self._weights = builder.buffer("packed weights", Role.INPUT, 4 * weight_count)
        self._output = builder.buffer(self._result.blob, Role.OUTPUT, self._result.size_bytes)
        self._weights_copied = 0
        self._mapped: set[int] = set()
        self._outcomes: list[int] = []
        self._accesses: list[Entry] = []

    def add(self, entry: Entry | _Stretch) -> None:
        """A submission's memory comes before all of its accesses."""
        if isinstance(entry, _Stretch):
            self._add_memory(entry)
        elif entry.note == Note.MAP:
            source, both = self._actions.source(entry.site), Permission.READ | Permission.WRITE
            self._builder.event(Kind.MAP, entry.first, both, entry.second, source=source)
            self._mapped.add(entry.first)
        elif entry.note == Note.UNMAP:
            self._builder.event(Kind.UNMAP, entry.first)
            self._mapped.discard(entry.first)
        elif entry.note == Note.COMMIT:
            self._outcomes.append(entry.first % len(_OUTCOMES))
        elif entry.note != Note.DONE:
            self._accesses.append(entry._replace(commit=len(self._outcomes)))
        elif entry.second:
            raise RecordingError(f"A submission failed: {os.strerror(entry.second & 0xFFFF)}.")
        else:
            self._actions.add(self._accesses)
            self._accesses = []

    def finish(self, outputs: Words) -> RecordingBuilder:
        self._actions.add(self._accesses)
        places = outputs.astype(np.int64) - FIRST_ADDRESS
        is_whole = outputs.nbytes == self._result.size_bytes
        if not is_whole or places.min() < 0 or places.max() >= _ADDRESS_TAGS:
            raise RecordingError("The stack's output is not read straight from the GPU's memory.")
        for at, place, count in _runs(places):
            self._builder.event(Kind.COPY_OUT, 4 * place, 4 * at, 4 * count, link=self._output)
        for address in sorted(self._mapped):
            self._builder.event(Kind.UNMAP, address)
        for number, outcome in enumerate(self._outcomes, 1):
            if events := self._actions.events_of[number]:
                for kind in (SpanKind.COMMIT, SpanKind.SPECULATION)[: 1 + bool(outcome)]:
                    self._builder.span(kind, _OUTCOMES[outcome], events[0], events[-1])
        return self._builder

    def _add_memory(self, stretch: _Stretch) -> None:
        if stretch.note == Note.METASTATE:
            self._builder.upload(stretch.address, bytes(stretch.content))
            return
        words = np.frombuffer(stretch.content, "<u4").astype(np.int64)
        is_weight = words < FIRST_INPUT
        # Weights are packed in the order in which they lie in memory.
        packed = self._weights_copied + np.cumsum(is_weight) - 1
        self._weights_copied += int(is_weight.sum())
        for at, first, count in _runs(np.where(is_weight, packed, words)):
            link, start = (
                (self._weights, first) if is_weight[at] else (self._input, first - FIRST_INPUT)
            )
            address = stretch.address + 4 * at
            self._builder.event(Kind.COPY_IN, address, 4 * start, 4 * count, link=link)
