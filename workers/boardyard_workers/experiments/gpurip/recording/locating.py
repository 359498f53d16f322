# SPDX-License-Identifier: Apache-2.0
"""Finds a tensor in GPU memory by its values."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from boardyard_workers.experiments.gpurip.recording.memory import BufferObject, Change, Words

_ALIGNMENT_WORDS = 4


class Layout(NamedTuple):
    """ncnn starts each channel on a multiple of 16 bytes. Sizes are in words."""

    channels: int
    channel_size: int

    @classmethod
    def of(cls, shape: tuple[int, ...]) -> "Layout":
        channels = shape[0] if len(shape) > 2 else 1
        channel_size = math.prod(shape) // channels
        if channel_size % _ALIGNMENT_WORDS:
            return cls(channels, channel_size)
        return cls(1, channels * channel_size)

    @property
    def stride(self) -> int:
        return self.channel_size + -self.channel_size % _ALIGNMENT_WORDS

    @property
    def padded_bytes(self) -> int:
        return 4 * self.channels * self.stride

    def pieces(self) -> Iterator[tuple[int, int, int]]:
        """In bytes: the offset in memory, the offset in the dense tensor, and the size."""
        for channel in range(self.channels):
            yield 4 * channel * self.stride, 4 * channel * self.channel_size, 4 * self.channel_size


def find(tensor: Words, layout: Layout, within: BufferObject, change: Change) -> list[int]:
    """The offsets in bytes at which a change has put the tensor. Zeros alone are never found."""
    telling = np.flatnonzero(tensor)
    if not len(telling):
        return []
    channels, rests = np.divmod(np.arange(len(tensor)), layout.channel_size)
    places = channels * layout.stride + rests
    starts = change.indexes[change.values == tensor[telling[0]]] - places[telling[0]]
    starts = starts[(starts >= 0) & (starts + places[-1] < len(within.words))]
    starts = starts[within.words[starts + places[telling[-1]]] == tensor[telling[-1]]]
    return [4 * at for at in starts.tolist() if np.array_equal(within.words[at + places], tensor)]
