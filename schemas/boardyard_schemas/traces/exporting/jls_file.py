# SPDX-License-Identifier: Apache-2.0
"""JLS v2, as Joulescope's viewer opens it. Its signals have whole rates and no gaps but NaN."""

import tempfile
from collections.abc import Generator, Iterator
from math import ceil
from pathlib import Path

import numpy as np
import pyjls

from boardyard_schemas.problems import BadInputError
from boardyard_schemas.traces.exporting.excerpt import Excerpt
from boardyard_schemas.traces.layout import BLOCK_SAMPLES
from boardyard_schemas.traces.models import MarkerKind
from boardyard_schemas.traces.period import Period
from boardyard_schemas.traces.reader import Samples

MAX_ADDED_SAMPLES = 10**9
_PIECE_BYTES = 1 << 20
_FIRST_SIGNAL = 1  # JLS keeps source 0 and signal 0 for itself


class _Grid:
    """The samples themselves if their rate is whole, or else means at a rate no lower."""

    def __init__(self, excerpt: Excerpt) -> None:
        stats, rate_hz = excerpt.stats, excerpt.header.rate_hz
        self.resampled = rate_hz is None or not rate_hz.is_integer()
        mean_rate_hz = stats.samples * 1e9 / (stats.covered_ns or 10**9)
        self.rate_hz = min(ceil(rate_hz or mean_rate_hz), 10**9)
        self.period = Period.of_rate(self.rate_hz)
        self.zero_ns = int(next(excerpt.blocks()).times_ns[0])
        self.length = self.period.samples_before(excerpt.end_ns - self.zero_ns)
        self._excerpt = excerpt

    def position(self, time_ns: int) -> int:
        return ((time_ns - self.zero_ns) * self.rate_hz + 10**9 // 2) // 10**9

    def blocks(self) -> Iterator[Samples]:
        if not self.resampled:
            yield from self._excerpt.blocks()
            return
        for first in range(0, self.length, BLOCK_SAMPLES):
            stop = min(first + BLOCK_SAMPLES, self.length)
            yield self._excerpt.trace.resample(self.period.times_ns(self.zero_ns, first, stop + 1))


def pieces(excerpt: Excerpt) -> Generator[bytes]:
    grid = _Grid(excerpt)
    if (added := grid.length - excerpt.stats.samples) > MAX_ADDED_SAMPLES:
        raise BadInputError.at(
            (),
            f"JLS has no gaps, and filling these would take {added:,} samples, more than the "
            f"limit of {MAX_ADDED_SAMPLES:,}.",
            "Export a range between gaps, or another format.",
        )
    return _through_a_file(excerpt, grid)


def _through_a_file(excerpt: Excerpt, grid: _Grid) -> Generator[bytes]:
    """A JLS writer goes back to link its chunks, so nothing can be sent until it is done."""
    with tempfile.TemporaryDirectory(prefix="boardyard-jls-") as folder:
        path = Path(folder, "export.jls")
        with pyjls.Writer(str(path)) as writer:
            _define_signals(writer, excerpt, grid)
            for block in grid.blocks():
                rows = [*block.values, *(() if block.digital is None else block.digital.view("u1"))]
                for signal, row in enumerate(rows, _FIRST_SIGNAL):
                    # The library wants arrays that it may write to.
                    writer.fsr(signal, grid.position(int(block.times_ns[0])), np.array(row))
                yield b""  # lets a caller who has lost interest stop
            _annotate(writer, excerpt, grid)
        with path.open("rb") as file:
            while piece := file.read(_PIECE_BYTES):
                yield piece


def _define_signals(writer: pyjls.Writer, excerpt: Excerpt, grid: _Grid) -> None:
    """A source for each rail, since Joulescope's viewer knows a signal by its quantity's name."""
    header = excerpt.header
    signals = [(s.rail, s.quantity.value, s.unit, pyjls.DataType.F32) for s in excerpt.signals]
    signals += [(signals[0][0], line, "", pyjls.DataType.U8) for line in header.digital]
    sources = {rail: n for n, rail in enumerate(dict.fromkeys(s[0] for s in signals), 1)}
    how = f"{header.origin}, resampled" if grid.resampled else header.origin.value
    for rail, source in sources.items():
        writer.source_def(
            source, name=rail, vendor="Boardyard", model=how, version="", serial_number=rail
        )
    for number, (rail, name, unit, kind) in enumerate(signals, _FIRST_SIGNAL):
        writer.signal_def(
            number, sources[rail], data_type=kind, sample_rate=grid.rate_hz, name=name, units=unit
        )
        if header.started_at is not None:
            zero = pyjls.time64.as_time64(header.started_at.timestamp())
            zero += grid.zero_ns * pyjls.time64.SECOND // 10**9
            for position in (0, grid.length):
                writer.utc(number, position, zero + position * pyjls.time64.SECOND // grid.rate_hz)
    writer.user_data(0, {"boardyard": excerpt.info.model_dump(mode="json")})


def _annotate(writer: pyjls.Writer, excerpt: Excerpt, grid: _Grid) -> None:
    for marker in excerpt.info.markers:
        text = marker.name if marker.kind is MarkerKind.INSTANT else f"{marker.name} {marker.kind}"
        position = min(max(grid.position(marker.time_ns), 0), grid.length - 1)
        writer.annotation(_FIRST_SIGNAL, position, None, pyjls.AnnotationType.TEXT, 0, text)
