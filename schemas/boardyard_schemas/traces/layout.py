# SPDX-License-Identifier: Apache-2.0
"""What a trace's header fixes about the bytes that follow it."""

from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from boardyard_schemas.traces.blocks import ALIGNMENT, Block
from boardyard_schemas.traces.models import SampleKind, TraceHeader
from boardyard_schemas.traces.period import MAX_DENOMINATOR, Period
from boardyard_schemas.traces.series import Series

BLOCK_SAMPLES = 32_768  # at most; a reader checks a whole block to use any of it
ENTRY_SAMPLES = 64  # under one entry of the pyramid's level 1
FAN_OUT = 4  # entries under one entry of each higher level
PAGE_ENTRIES = 1024


def entry_samples(level: int) -> int:
    """How many samples one entry summarises. Level 0 is the samples themselves."""
    return int(ENTRY_SAMPLES * FAN_OUT ** (level - 1)) if level else 1


class Columns(NamedTuple):
    """The content of a block of samples."""

    times_ns: NDArray[np.int64] | None
    values: NDArray[np.float32]
    digital: NDArray[np.unsignedinteger[Any]] | None
    """One word a sample, with line 0 in the lowest bit."""

    def part(self, first: int, stop: int) -> "Columns":
        return Columns(
            None if self.times_ns is None else self.times_ns[first:stop],
            self.values[:, first:stop],
            None if self.digital is None else self.digital[first:stop],
        )

    def encode(self) -> bytes:
        rows = (self.times_ns, *self.values, self.digital)
        parts = [np.ascontiguousarray(row).data for row in rows if row is not None]
        return b"".join([*parts, bytes(-sum(part.nbytes for part in parts) % ALIGNMENT)])


class Layout:
    """The shapes of one trace's samples and pyramid entries."""

    def __init__(self, header: TraceHeader, period: Period | None) -> None:
        self.header = header
        self.period = period
        self.series = Series(header)
        self.holds = header.sample_kind is SampleKind.MEAN
        """Whether a sample's value holds over its interval, or slopes towards the next."""
        lines = len(header.digital)
        self.digital_word = np.dtype("<u1" if lines <= 8 else "<u2" if lines <= 16 else "<u4")
        each_series = (self.series.count,)
        self.entry = np.dtype(
            [
                ("first_ns", "<i8"),
                ("last_ns", "<i8"),
                ("ever_high", "<u4"),
                ("always_high", "<u4"),
                ("min", "<f4", each_series),
                ("max", "<f4", each_series),
                ("integral", "<f8", each_series),
                ("covered_ns", "<i8", each_series),
            ]
        )
        self.opaque_entry = np.dtype((np.void, self.entry.itemsize))
        """An entry as plain bytes, which NumPy copies at once instead of field by field."""

    @classmethod
    def read(cls, file: memoryview, block: Block) -> Self:
        header = block.model(file, TraceHeader)
        if header.rate_hz is None:
            return cls(header, None)
        period = Period(*block.fields[:3])
        if not (
            0 <= period.remainder < period.denominator <= MAX_DENOMINATOR
            and period.whole >= 1
            and abs(period.whole - 1e9 / header.rate_hz) < 2
        ):
            raise block.damage("has a period that disagrees with its rate")
        return cls(header, period)

    def payload_size(self, samples: int) -> int:
        size = samples * 4 * len(self.header.channels)
        size += samples * 8 if self.period is None else 0
        size += samples * self.digital_word.itemsize if self.header.digital else 0
        return size + -size % ALIGNMENT

    def decode(self, payload: bytes | memoryview, samples: int) -> Columns:
        """Arrays that share the payload's memory."""
        times = np.frombuffer(payload, "<i8", samples) if self.period is None else None
        offset = 0 if times is None else times.nbytes
        values = np.ndarray((len(self.header.channels), samples), "<f4", payload, offset)
        if not self.header.digital:
            return Columns(times, values, None)
        digital = np.frombuffer(payload, self.digital_word, samples, offset + values.nbytes)
        return Columns(times, values, digital)
