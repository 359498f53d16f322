# SPDX-License-Identifier: Apache-2.0
"""From sending a campaign to the moment at which the daemon has started the board."""

import random
import time

import numpy as np
from e2e.harness.daemon_log import entries
from e2e.harness.lab import Lab, wait_for

_SPEC = {"name": "power-on", "experiment": "shell", "params": {"commands": ["true"]}}


def measure(lab: Lab, submissions: int) -> dict[str, float]:
    chance = random.Random(1)
    delays_ms = []
    for _ in range(submissions):
        lab.wait_until_idle()
        time.sleep(chance.uniform(0.5, 1.5))  # so that submissions meet every phase of its timers
        delays_ms.append(_delay_ms(lab))
    return {
        "submissions": submissions,
        "submit_to_power_on_p50_ms": float(np.median(delays_ms)),
        "submit_to_power_on_p95_ms": float(np.percentile(delays_ms, 95)),
        "submit_to_power_on_max_ms": max(delays_ms),
    }


def _delay_ms(lab: Lab) -> float:
    def switched_on() -> list[int]:
        log = entries(lab.daemon_dir / "power.jsonl")
        return [each["monotonic_ns"] for each in log if each["power"] == "on"]

    before = len(switched_on())
    sent_ns = time.monotonic_ns()
    campaign = lab.post("/campaigns", _SPEC)
    on_ns, *_ = wait_for(lambda: switched_on()[before:])
    lab.post(f"/campaigns/{campaign['id']}/cancel")
    return (on_ns - sent_ns) / 1e6
