# SPDX-License-Identifier: Apache-2.0
"""Pivots of 10,000 runs through a real API, beside a script. See docs/reference/results.md."""

import json
import os
import secrets
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import httpx
import numpy as np
import script
import sweep

from boardyard.supervision.ports import LOOPBACK, claim_ports, is_listening

ROUNDS = 25
TABLE = {"rows": ["env.METHOD"], "columns": ["env.PLATFORM", "env.TASK", "env.DEADLINE"]}
AGAINST = {"where": {"env.METHOD": sweep.MATRIX["env.METHOD"][0]}}
VARIANTS = {
    "mean": TABLE,
    "median": TABLE | {"statistic": "median"},
    "p95": TABLE | {"statistic": "p95"},
    "points": TABLE | {"baseline": AGAINST | {"relation": "points"}},
    "ratio": TABLE | {"baseline": AGAINST},
    "geomean ratio": TABLE | {"statistic": "geomean", "baseline": AGAINST},
    "median percent": TABLE
    | {"statistic": "median", "baseline": AGAINST | {"relation": "percent"}},
    "by board": {"rows": ["env.METHOD", "board"], "columns": ["env.DEADLINE"]},
}


def timed(action):
    started = time.perf_counter()
    return action(), (time.perf_counter() - started) * 1e3


def measure(api, campaign, folder):
    def ask(variant, metric):
        question = {"source": {"campaigns": [campaign]}, "exhibit": variant | {"metrics": [metric]}}
        return api.post("/results/answer", json=question).raise_for_status().json()

    _, first_ms = timed(lambda: ask(TABLE, sweep.METRICS[0]))
    exported = folder / "runs.csv"
    exported.write_bytes(api.get(f"/campaigns/{campaign}/runs.csv").raise_for_status().content)
    ours_ms, script_ms, errors = {name: [] for name in VARIANTS}, [], []
    for turn in range(ROUNDS):
        metric, answers = sweep.METRICS[turn % len(sweep.METRICS)], {}
        for name, variant in VARIANTS.items():
            answers[name], took_ms = timed(lambda: ask(variant, metric))  # noqa: B023
            ours_ms[name].append(took_ms)
        factors = TABLE["rows"] + TABLE["columns"]
        expected, took_ms = timed(lambda: script.means(exported, metric, factors))  # noqa: B023
        script_ms.append(took_ms)
        errors.append(largest_error(answers["mean"]["pivot"], expected))
    for name, times in ours_ms.items():
        print(f"{name}: median {np.median(times):.0f} ms, slowest {max(times):.0f} ms")
    return {
        "runs": sweep.RUNS,
        "cells": len(expected),
        "pivot_p95_ms": np.percentile(list(ours_ms.values()), 95),
        "first_pivot_ms": first_ms,
        "mean_pivot_median_ms": np.median(ours_ms["mean"]),
        "script_median_ms": np.median(script_ms),
        "largest_relative_error": max(errors),
    }


def largest_error(pivot, expected):
    found = {
        (*row, *column): [cell["estimate"][part] for part in ("value", "low", "high")]
        for row, cells in zip(pivot["rows"]["values"], pivot["cells"], strict=True)
        for column, cell in zip(pivot["columns"]["values"], cells, strict=True)
    }
    assert found.keys() == expected.keys()
    return max(np.abs(np.divide(found[key], expected[key]) - 1).max() for key in found)


@contextmanager
def serving(home):
    port, token = claim_ports(), secrets.token_hex()
    env = {name: value for name, value in os.environ.items() if not name.startswith("BOARDYARD_")}
    env |= {"BOARDYARD_HOME": str(home), "BOARDYARD_ADMIN_TOKEN": token}
    command = [sys.executable, "-m", "boardyard", "serve", "api", f"--port={port}"]
    url, headers = f"http://{LOOPBACK}:{port}/api", {"Authorization": f"Bearer {token}"}
    with subprocess.Popen(command, env=env, stderr=subprocess.DEVNULL) as server:
        try:
            while not is_listening(port):
                assert server.poll() is None
                time.sleep(0.1)
            with httpx.Client(base_url=url, headers=headers, timeout=120) as api:
                yield api
        finally:
            server.terminate()


with tempfile.TemporaryDirectory(prefix="boardyard-bench-") as folder:
    campaign = sweep.store(home := Path(folder, "home"))
    with serving(home) as api:
        figures = measure(api, campaign, Path(folder))
print(json.dumps({name: float(f"{value:.6g}") for name, value in figures.items()}))
