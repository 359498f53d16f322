# SPDX-License-Identifier: Apache-2.0
"""A large launch, then the requests behind the console's pages while the farm works on it."""

import random
import time
from collections import defaultdict

import history
import numpy as np
from servers import Servers

from boardyard_backend.context import Backend

LAUNCHED_RUNS = 10_000
_ROUNDS = 100
_SETTLING_S = 10


def measure(servers: Servers) -> dict[str, float]:
    with servers.lab():
        pass  # the store now has its tables, hosts and boards
    history.fill(Backend(servers.settings))
    with servers.lab() as admin:
        spec = history.sweep("large", LAUNCHED_RUNS).model_dump(mode="json")
        started = time.perf_counter()
        large = admin.post("/campaigns", json=spec).raise_for_status().json()["id"]
        accept_s = time.perf_counter() - started
        while not admin.get(f"/campaigns/{large}").json()["run_counts"]["passed"]:
            time.sleep(1)
        time.sleep(_SETTLING_S)
        boards = admin.get("/boards").json()

        times_ms, draw = defaultdict(list), random.Random(1).randint
        stored = history.CAMPAIGNS * history.RUNS_EACH
        for _ in range(_ROUNDS):
            past = draw(1, history.CAMPAIGNS)
            for page, path in {
                "farm": "/boards",
                "campaigns": f"/campaigns?limit=25&offset={draw(0, 75)}",
                "past campaign": f"/campaigns/{past}",
                "its runs": f"/campaigns/{past}/runs?limit=25&offset={draw(0, 975)}",
                "large campaign": f"/campaigns/{large}",
                "its waiting runs": f"/campaigns/{large}/runs?limit=25&offset={draw(0, 9975)}",
                "run": f"/runs/{draw(1, stored + LAUNCHED_RUNS)}",
                "traces": f"/traces?limit=25&offset={draw(0, stored - 25)}",
            }.items():
                started = time.perf_counter()
                admin.get(path).raise_for_status()
                times_ms[page].append((time.perf_counter() - started) * 1e3)
        counts = admin.get(f"/campaigns/{large}").json()["run_counts"]
    assert counts["error"] == 0
    p95_ms = {page: float(np.percentile(times, 95)) for page, times in times_ms.items()}
    for page, times in times_ms.items():
        print(f"{page}: median {np.median(times):.0f} ms, 95th percentile {p95_ms[page]:.0f} ms")
    return {
        "boards": len(boards),
        "stored_runs": stored,
        "runs_passed_meanwhile": counts["passed"],
        "campaign_accept_s": accept_s,
        "page_p95_ms": max(p95_ms.values()),
    }
