# SPDX-License-Identifier: Apache-2.0
"""The event table through a real API server, and grep on the same log."""

import random
import subprocess
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import httpx
import numpy as np
from e2e.harness.api_server import serving
from e2e.harness.timing import race, seconds

PAGE_ROWS = 200
_ASKS = 100

Query = dict[str, str | int | list[str]]


def measure(folder: Path, log: Path) -> dict[str, float]:
    peaks_mib: list[float] = []
    with serving(folder / "home", "", peaks_mib) as client:
        with log.open("rb") as file:
            blob = client.post("blobs", content=file).raise_for_status().json()["sha256"]
        start = time.perf_counter()
        listing = client.post("recordings", json={"blob": blob, "name": log.name})
        listing = listing.raise_for_status().json()
        events = listing["summary"]["events"]
        ask = partial(_ask, client, listing["id"])
        ask("events", {})
        ready_s = time.perf_counter() - start
        pages = {name: _p95_ms(ask, "events", queries) for name, queries in _pages(ask, events)}
        others = {route: _p95_ms(ask, route, asks) for route, asks in _others(ask, events)}
        words = [f"{2048 + 8 * request:08x}" for request in range(1000, 1010)]
        beside_grep = race(
            (partial(ask, "events", {"q": f"0x{word}"}), partial(_grep, word, log))
            for word in words
        )
    for name, p95_ms in (pages | others).items():
        print(f"{name}: {p95_ms:.1f} ms")
    return {
        "events": events,
        "page_p95_ms": max(pages.values()),
        "unfiltered_page_p95_ms": pages["no filter"],
        **{f"{route}_p95_ms": p95_ms for route, p95_ms in others.items()},
        "filter_time_ratio_vs_grep": beside_grep.ratio,
        "first_page_after_upload_s": ready_s,
        "server_peak_private_mib": peaks_mib[0],
    }


def _ask(client: httpx.Client, recording: int, route: str, query: Query) -> dict:
    return client.get(f"recordings/{recording}/{route}", params=query).raise_for_status().json()


def _p95_ms(ask: Callable, route: str, queries: list[Query]) -> float:
    return (
        float(np.percentile([seconds(partial(ask, route, query)) for query in queries], 95)) * 1e3
    )


def _pages(ask: Callable, events: int) -> Iterator[tuple[str, list[Query]]]:
    """`first` makes every filter a new one, so none is answered from the server's cache."""
    rng = random.Random(1)
    filters: dict[str, Query] = {
        "no filter": {},
        "unfolded": {"unfold": "true"},
        "kinds": {"kinds": ["write", "poll"]},
        "register": {"q": "reg:SDARG"},
        "function": {"q": "finish_command"},
        "mark": {"q": "cmd18"},
        "common value": {"q": "0x900"},
        "rare value": {"q": "0x9c40"},
        "field": {"q": "CMD=READ_MULTIPLE_BLOCK write"},
        "no match": {"q": "nothing"},
        "eight words": {"q": "sd send -0x8 -0x200 -0x40e -CMD=23 -poll -interrupt"},
    }
    for name, wanted in filters.items():
        rows = max(ask("events", wanted)["total"] - PAGE_ROWS - _ASKS, 1)
        page = {**wanted, "limit": PAGE_ROWS}
        yield (
            name,
            [{**page, "first": n, "offset": rng.randrange(rows)} for n in range(1, _ASKS + 1)],
        )


def _others(ask: Callable, events: int) -> Iterator[tuple[str, list[Query]]]:
    rng, extent_ns = random.Random(2), ask("timeline", {})["extent"]
    searches = ({"text": hex(2048 + 8 * n), "start": rng.randrange(events)} for n in range(_ASKS))
    yield "search", list(searches)
    lengths_ns = np.geomspace(extent_ns, 10_000, _ASKS).astype(int).tolist()
    starts_ns = [rng.randrange(extent_ns - length_ns + 1) for length_ns in lengths_ns]
    windows = zip(starts_ns, lengths_ns, strict=True)
    yield "timeline", [{"start": at, "end": at + length, "pixels": 1400} for at, length in windows]


def _grep(word: str, log: Path) -> None:
    subprocess.run(["grep", "-nF", word, log], capture_output=True, check=True)
