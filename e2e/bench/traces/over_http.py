# SPDX-License-Identifier: Apache-2.0
"""A billion samples: written by one process, then served by a real API server."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import current
import httpx
import numpy as np
from e2e.harness.api_server import serving, watched
from e2e.harness.timing import seconds

from boardyard_backend.context import Backend
from boardyard_backend.settings import Settings
from boardyard_backend.store.tables import ArtifactRow

SAMPLES = 1_000_000_000
_VIEWS = 500


def measure(home: Path) -> dict[str, float]:
    path, peaks_mib = home / "billion.trace", []
    with watched([current.__file__, str(path), str(SAMPLES)], {}, peaks_mib) as writer:
        assert writer.wait() == 0
    trace_id = _store(home, path)

    with serving(home, f"traces/{trace_id}", peaks_mib) as client:
        views_ms = [seconds(partial(_ask, client, "view", *span)) * 1e3 for span in _spans()]
        windows_ms = [seconds(partial(_ask, client, "window", *span)) * 1e3 for span in _spans()]
        query = {"format": "parquet", "end_ns": str(SAMPLES // 10 * current.PERIOD_NS)}
        with client.stream("GET", "export", params=query) as export:
            assert sum(map(len, export.raise_for_status().iter_raw())) > SAMPLES // 10
    print(f"Private memory: {peaks_mib[0]:.0f} MiB writing, {peaks_mib[1]:.0f} MiB serving")
    return {
        "view_http_p50_ms": float(np.median(views_ms)),
        "view_http_p95_ms": float(np.percentile(views_ms, 95)),
        "window_http_p95_ms": float(np.percentile(windows_ms, 95)),
        "peak_private_mib": max(peaks_mib),
    }


def _spans() -> Iterator[tuple[int, int]]:
    """From the whole trace down to 100 samples, each at a new place."""
    random = np.random.default_rng(3)
    for length in np.geomspace(SAMPLES, 100, _VIEWS).astype(int).tolist():
        first = int(random.integers(SAMPLES - length + 1))
        yield first * current.PERIOD_NS, (first + length) * current.PERIOD_NS


def _ask(client: httpx.Client, route: str, start_ns: int, end_ns: int) -> None:
    query = {"start_ns": start_ns, "end_ns": end_ns, "pixels": current.PIXELS}
    client.get(route, params=query).raise_for_status()


def _store(home: Path, path: Path) -> int:
    backend = Backend(Settings(home=home))
    backend.database.migrate()
    row = ArtifactRow(kind="trace", name=path.name, sha256=backend.blobs.adopt(path).sha256)
    with backend.database.writing() as session:
        session.add(row)
    return row.id
