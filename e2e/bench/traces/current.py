# SPDX-License-Identifier: Apache-2.0
"""The samples that every part uses: a seeded current at 1 MHz, with bursts and noise."""

import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from boardyard_schemas.base import Origin
from boardyard_schemas.traces import Channel, Measurand, SampleKind, TraceHeader, TraceWriter

RATE_HZ = 1_000_000
PERIOD_NS = 10**9 // RATE_HZ
PIXELS = 2000
_CHUNK = 100_000  # a tenth of a second, as a meter delivers it
_POOL = 5_000_000  # repeated, so that making samples is no part of any time


@cache
def pool() -> NDArray[np.float32]:
    random = np.random.default_rng(1)
    bursts = np.repeat(random.random(_POOL // 5000) < 0.2, 5000)
    return (0.02 + 0.3 * bursts + random.normal(0, 0.002, _POOL)).astype(np.float32)


def chunks(samples: int) -> Iterator[tuple[int, NDArray[np.float32]]]:
    for first in range(0, samples, _CHUNK):
        yield first, pool()[first % _POOL :][:_CHUNK]


def write_trace(path: Path, samples: int) -> None:
    header = TraceHeader(
        origin=Origin.MODELLED,
        source="benchmark",
        channels=[Channel(rail="board", quantity=Measurand.CURRENT)],
        rate_hz=RATE_HZ,
        sample_kind=SampleKind.MEAN,
    )
    with TraceWriter(path, header) as writer:
        for first, values in chunks(samples):
            writer.append(first * PERIOD_NS, values[None])


if __name__ == "__main__":
    write_trace(Path(sys.argv[1]), int(sys.argv[2]))
