# SPDX-License-Identifier: Apache-2.0
"""Holds replayed requests against the medium's image, as read from outside the board."""

from collections.abc import Iterable, Iterator

from boardyard_workers.experiments import Medium
from boardyard_workers.experiments.driverlet.payload import BLOCK_BYTES, Request
from boardyard_workers.experiments.driverlet.replayer import Outcome

_BLANK = bytes(BLOCK_BYTES)


def _blocks(offset: int, data: bytes) -> Iterator[tuple[int, bytes]]:
    for at in range(0, len(data), BLOCK_BYTES):
        yield (offset + at) // BLOCK_BYTES, data[at : at + BLOCK_BYTES]


class Judge:
    """Makes the medium blank but for what these requests are to read."""

    def __init__(self, medium: Medium, requests: Iterable[Request]) -> None:
        self._medium = medium
        medium.erase()
        for request in requests:
            if not request.write:
                medium.write(request.offset, request.data())
        self._expected = self._held()

    def _held(self) -> dict[int, bytes]:
        return {n: block for part in self._medium.contents() for n, block in _blocks(*part)}

    def mismatched_blocks(self, outcomes: Iterable[Outcome]) -> int:
        """Those that were read wrong, and those anywhere on the medium that end up wrong."""
        misread = 0
        for outcome in outcomes:
            request = outcome.request
            if request.write:
                self._expected.update(_blocks(request.offset, request.data()))
            else:
                read = _blocks(request.offset, outcome.data.ljust(request.size, b"\0"))
                misread += sum(block != self._expected.get(n, _BLANK) for n, block in read)
        held, expected = self._held(), self._expected
        return misread + sum(
            held.get(n, _BLANK) != expected.get(n, _BLANK) for n in held | expected
        )
