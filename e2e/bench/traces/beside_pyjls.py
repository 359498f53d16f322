# SPDX-License-Identifier: Apache-2.0
"""Writing and viewing the same samples as Joulescope's library does."""

import os
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np
import pyjls
from current import PERIOD_NS, PIXELS, RATE_HZ, chunks, pool, write_trace
from e2e.harness.timing import Job, race

from boardyard_schemas.traces import Trace

SAMPLES = 200_000_000
SPANS = [SAMPLES // 10**level for level in range(5)]


def measure(folder: Path) -> dict[str, float]:
    ours, peers = folder / "a.trace", folder / "a.jls"

    def fresh_writes() -> Iterator[tuple[Job, Job]]:
        for _ in range(5):
            ours.unlink(missing_ok=True)
            peers.unlink(missing_ok=True)
            yield partial(write_trace, ours, SAMPLES), partial(_write_jls, peers)

    pool()
    written = race(fresh_writes())
    print(f"Writing {SAMPLES:,} samples: {written.ours_s:.2f} s, pyjls {written.peer_s:.2f} s")
    os.sync()  # or the disk's work would fall among the views
    ratios = _view_ratios(ours, peers, cached=True)
    return {
        "write_speed_ratio": 1 / written.ratio,
        "write_million_samples_per_s": SAMPLES / written.ours_s / 1e6,
        "file_size_ratio": ours.stat().st_size / peers.stat().st_size,
        "view_time_ratio": median(ratios),
        "view_time_ratio_worst_level": max(ratios),
        "view_time_ratio_uncached": median(_view_ratios(ours, peers, cached=False)),
    }


def _write_jls(path: Path) -> None:
    with pyjls.Writer(str(path)) as writer:
        writer.source_def(1, name="benchmark")
        writer.signal_def(1, source_id=1, sample_rate=RATE_HZ, name="current", units="A")
        for first, values in chunks(SAMPLES):
            writer.fsr_f32(1, first, values)


def _view_ratios(ours: Path, peers: Path, *, cached: bool) -> list[float]:
    """One for each span. Each view is of a new place, so it gains little from the one before."""
    random, ratios = np.random.default_rng(2), []
    for span in SPANS:
        for path in (ours, peers):
            _prepare_cache(path, cached=cached)
        with Trace.open(ours) as trace, pyjls.Reader(str(peers)) as reader:
            viewed = race(
                (
                    partial(trace.view_arrays, at * PERIOD_NS, (at + span) * PERIOD_NS, PIXELS),
                    partial(reader.fsr_statistics, 1, at, span // PIXELS, PIXELS),
                )
                for at in random.integers(SAMPLES - span + 1, size=41).tolist()
            )
            peak = trace.view_arrays(0, SAMPLES * PERIOD_NS, PIXELS).max.max()
            assert peak == reader.fsr_statistics(1, 0, SAMPLES, 1)[0, pyjls.SummaryFSR.MAX]
        ratios.append(viewed.ratio)
        print(
            f"Viewing {span:,} samples from {'memory' if cached else 'disk'}: "
            f"{viewed.ours_s * 1e3:.3f} ms, pyjls {viewed.peer_s * 1e3:.3f} ms"
        )
    return ratios


def _prepare_cache(path: Path, *, cached: bool) -> None:
    """Left alone, a kernel may keep one side's file and evict the other's."""
    with path.open("rb", buffering=0) as file:
        if cached:
            while file.read(1 << 20):
                pass
        else:
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
