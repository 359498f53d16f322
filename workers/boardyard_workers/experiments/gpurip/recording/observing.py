# SPDX-License-Identifier: Apache-2.0
"""Learns from inferences on magic inputs what to upload, and where inputs and outputs lie."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from boardyard_workers.experiments.gpurip.networks import Tensor
from boardyard_workers.experiments.gpurip.recording.locating import Layout, find
from boardyard_workers.experiments.gpurip.recording.log import (
    Entry,
    RecordingError,
    Submission,
    read_submissions,
)
from boardyard_workers.experiments.gpurip.recording.memory import (
    BufferObject,
    Change,
    Upload,
    Words,
)


class Place(NamedTuple):
    """What stays the same between inferences, while addresses may not."""

    submission: int
    buffer_size: int
    offset: int


class Copy(NamedTuple):
    tensor: int
    """Its position among the inputs, or among the outputs."""
    address: int


@dataclass
class Step:
    """A submission, as it is to be replayed."""

    entries: list[Entry]
    maps: list[Entry] = field(default_factory=list)
    uploads: list[Upload] = field(default_factory=list)
    copies_in: list[Copy] = field(default_factory=list)
    copies_out: list[Copy] = field(default_factory=list)


class _Search:
    def __init__(self, tensor: Tensor) -> None:
        self.tensor, self.layout = tensor, Layout.of(tensor.shape)
        self._magic: Words = np.zeros(0, np.uint32)
        self._matches: list[dict[Place, list[int]]] = []
        """For each inference, with their addresses."""

    def begin(self, magic: bytes) -> None:
        self._magic = np.frombuffer(magic, "<u4")
        self._matches.append({})

    def look(self, submission: int, within: BufferObject, change: Change) -> None:
        for offset in find(self._magic, self.layout, within, change):
            place = Place(submission, within.size, offset)
            self._matches[-1].setdefault(place, []).append(within.address + offset)

    def confirmed(self) -> list[tuple[int, int]]:
        """Submission and address of the last inference's matches that all others share."""
        *earlier, last = self._matches
        earlier = [matches for matches in earlier if matches]
        shared = [place for place in last if earlier and all(place in each for each in earlier)]
        return [(place.submission, address) for place in shared for address in last[place]]

    def last_written(self) -> list[tuple[int, int]]:
        """A result is copied on its way out, and the last copy is the one that the CPU reads."""
        found = self.confirmed()
        return [each for each in found if each[0] == max(found)[0]]


class Observer:
    """Takes the logs of one attachment of the recorder, in order."""

    def __init__(self, inputs: Sequence[Tensor], outputs: Sequence[Tensor]) -> None:
        self._inputs, self._outputs = [*map(_Search, inputs)], [*map(_Search, outputs)]
        self._memory: dict[tuple[int, int], BufferObject] = {}
        self._steps: list[Step] = []

    def observe(self, log: bytes, inputs: bytes, outputs: bytes) -> None:
        for searches, data in ((self._inputs, inputs), (self._outputs, outputs)):
            for search in searches:
                search.begin(data[: search.tensor.size_bytes])
                data = data[search.tensor.size_bytes :]
        mapped: set[int] = set()
        self._steps = [self._follow(n, s, mapped) for n, s in enumerate(read_submissions(log))]

    def doubts(self) -> list[str]:
        """What another inference might settle."""
        counts = [(each, min(len(each.confirmed()), 1)) for each in self._inputs]
        counts += [(each, len(each.last_written())) for each in self._outputs]
        return [
            f"{each.tensor.blob} is in {count or 'no'} places in GPU memory"
            for each, count in counts
            if count != 1
        ]

    def steps(self) -> list[Step]:
        """The last inference, without its input. Ask once."""
        if doubts := self.doubts():
            raise RecordingError(f"The magic values do not tell where to copy: {doubts[0]}.")
        for tensor, search in enumerate(self._inputs):
            for submission, address in search.confirmed():
                self._steps[submission].copies_in.append(Copy(tensor, address))
                for upload in self._steps[submission].uploads:
                    upload.leave_out(address, search.layout.padded_bytes)
        for tensor, search in enumerate(self._outputs):
            ((submission, address),) = search.last_written()
            self._steps[submission].copies_out.append(Copy(tensor, address))
        return self._steps

    def _follow(self, number: int, submission: Submission, mapped: set[int]) -> Step:
        step = Step(submission.entries)
        for address, use in sorted(submission.uses.items()):
            if (address, use.second) not in self._memory:
                self._memory[address, use.second] = BufferObject(address, use.second)
            buffer, is_first = self._memory[address, use.second], address not in mapped
            from_cpu = buffer.update(submission.cpu_pages, by_gpu=False)
            for search in self._inputs:
                search.look(number, buffer, from_cpu)
            step.uploads.append(
                Upload(address, buffer.set_up() if is_first else from_cpu, is_first)
            )
            if is_first:
                mapped.add(address)
                step.maps.append(use)
            from_gpu = buffer.update(submission.gpu_pages, by_gpu=True)
            for search in self._outputs:
                search.look(number, buffer, from_gpu)
        return step
