# SPDX-License-Identifier: Apache-2.0
"""Evenly sampled signals as a table. Slower ones are interpolated to the fastest one's times."""

from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass
from math import ceil, floor
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from boardyard_schemas.files.errors import refusal
from boardyard_schemas.traces.importing.cells.headings import Meaning
from boardyard_schemas.traces.importing.source import HEAD_ROWS, Column, Readers, Rows, Source

_BATCH_ROWS = 1 << 18

Fetch = Callable[[int, int], NDArray[Any]]
"""Gives the samples from one number up to another."""


@dataclass(frozen=True)
class Signal:
    name: str
    rate_hz: float
    length: int
    fetch: Fetch
    known: Meaning | None = None
    start_s: float = 0.0
    """On a clock that all the signals share."""


def fetch_from_file(path: Path, kind: str, offset_bytes: int, scale: float = 1) -> Fetch:
    dtype = np.dtype(kind)

    def fetch(first: int, stop: int) -> NDArray[Any]:
        values = np.fromfile(
            path, dtype, stop - first, offset=offset_bytes + first * dtype.itemsize
        )
        return values.astype(np.float64) * scale

    return fetch


def signal_source(format_name: str, signals: Sequence[Signal]) -> Source:
    signals = [signal for signal in signals if signal.length > 0 and 0 < signal.rate_hz < np.inf]
    if not signals:
        raise refusal("It holds no samples.", "Choose another file.")
    lead = max(signals, key=lambda signal: (signal.rate_hz, signal.length))

    def read(readers: Readers) -> Generator[Rows, None, None]:
        for first in range(0, lead.length, _BATCH_ROWS):
            stop = min(first + _BATCH_ROWS, lead.length)
            values = {
                at: reader.from_numbers(_at_times_of(lead, signals[at], first, stop))
                for at, reader in readers.items()
            }
            yield Rows(np.arange(first + 1, stop + 1), values)

    rows = min(lead.length, HEAD_ROWS)
    columns = [
        Column(at, s.name, [f"{value:.7g}" for value in _at_times_of(lead, s, 0, rows)], s.known)
        for at, s in enumerate(signals)
    ]
    source = Source(format_name, columns, range(1, rows + 1), read, decimal_mark=".")
    source.rate_hz = lead.rate_hz
    source.warnings += [
        f"{signal.name!r} is sampled at {signal.rate_hz:g} Hz, and interpolated to the rest."
        for signal in signals
        if signal.rate_hz != lead.rate_hz
    ]
    return source


def _at_times_of(lead: Signal, signal: Signal, first: int, stop: int) -> NDArray[Any]:
    """Missing where the signal has no sample within a period."""
    if (signal.rate_hz, signal.start_s) == (lead.rate_hz, lead.start_s) and stop <= signal.length:
        return signal.fetch(first, stop)
    places = np.arange(first, stop) * (signal.rate_hz / lead.rate_hz)
    places += (lead.start_s - signal.start_s) * signal.rate_hz
    low, high = max(floor(places[0]), 0), min(ceil(places[-1]) + 1, signal.length)
    if low >= high:
        return np.full(stop - first, np.nan)
    values = np.asarray(np.interp(places, np.arange(low, high), signal.fetch(low, high)))
    values[(places <= -1) | (places >= signal.length)] = np.nan
    return values
