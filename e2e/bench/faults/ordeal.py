# SPDX-License-Identifier: Apache-2.0
"""Keeps a lab busy, strikes it with a shuffled deck of faults, and has it judged."""

import random
import sys
import time
from collections import Counter
from contextlib import suppress

from e2e.harness.daemon_log import turns
from e2e.harness.faults import KINDS, Injector
from e2e.harness.judges import verdict
from e2e.harness.lab import ConflictError, Lab, wait_for
from e2e.harness.workload import RETRIES, Workload

LEASE_S = 8

_POLICIES = [
    {"reboot": "run", "reflash": "boot"},
    {"reboot": "run", "reflash": "needed"},
    {"reboot": "cell", "reflash": "boot"},
    {"reboot": "needed", "reflash": "needed"},
]
_WORK = "boardyard phase work sleep 2"
_LONGEST_PAUSE_S = 12
_REPEATS = 3
_SPARE_RETRIES = 4
_FINISH_S = 600
_SETTLE_S = 60


class Ordeal:
    def __init__(self, lab: Lab, seed: int) -> None:
        self.breaches: list[str] = []
        self._lab = lab
        self._seed = seed
        self._started_s = time.monotonic()

    def control(self) -> dict[str, int]:
        """The same work and judges with no fault."""
        workloads = self._launch()
        figures = self._judged(workloads)
        return {
            "control_runs": figures["runs"],
            "control_retries": figures["retries"],
            "control_alarms": len(self.breaches),
        }

    def with_faults(self, rounds: int) -> dict[str, int]:
        chance = random.Random(self._seed)
        deck = chance.sample(KINDS * rounds, len(KINDS) * rounds)
        pauses_s = [chance.uniform(0, _LONGEST_PAUSE_S) for _ in deck]
        injector, workloads = Injector(self._lab, LEASE_S, chance), self._launch()
        struck: Counter[str] = Counter()
        try:
            for kind, pause_s in zip(deck, pauses_s, strict=True):
                wait_for(lambda: self._has_retries_to_spare(workloads), pause_s=0.5)
                wait_for(injector.drivers)
                time.sleep(pause_s)
                self._top_up(workloads)
                victims = injector.inject(kind)
                struck[kind] += 1
                self._say(f"{struck.total()}/{len(deck)} {kind}: {[v.pid for v in victims]}")
        except TimeoutError as error:
            self._breach(f"The lab has stopped working: {error}")
        return {
            "faults_injected": struck.total(),
            **self._judged(workloads),
            "turns_at_boards": len(turns(self._lab.daemon_dir)),
            **{f"faults_{kind}": struck[kind] for kind in KINDS},
        }

    def _launch(self) -> list[Workload]:
        return [Workload(self._lab, _WORK, _REPEATS, **policy) for policy in _POLICIES]

    def _top_up(self, workloads: list[Workload]) -> None:
        for workload in workloads:
            if workload.campaign()["run_counts"].get("queued", 0) < _REPEATS:
                with suppress(ConflictError):  # it ran dry, and is being summarized
                    workload.add_cell()

    def _has_retries_to_spare(self, workloads: list[Workload]) -> bool:
        """A lab rightly gives up on a run that is struck every time, so let such a run finish."""
        self._top_up(workloads)
        runs = [run for workload in workloads for run in workload.runs(unfinished=True)]
        return all(len(run["attempts"]) <= RETRIES - _SPARE_RETRIES for run in runs)

    def _judged(self, workloads: list[Workload]) -> dict[str, int]:
        with suppress(TimeoutError):  # the judges will say what is missing
            for workload in workloads:
                workload.wait(_FINISH_S)
        found = verdict(self._lab, workloads, _SETTLE_S)
        for promise, breaches in found.items():
            for breach in breaches:
                self._breach(f"{promise}: {breach}")
        runs = [run for workload in workloads for run in workload.runs()]
        boots = [run["boot"] for run in runs]
        setbacks = [each for run in runs for each in run["attempts"][:-1]]
        for cause, count in Counter(
            str(each["message"]).splitlines()[0] for each in setbacks
        ).items():
            self._say(f"{count} retried after: {cause}")
        return {
            **{promise: len(breaches) for promise, breaches in found.items()},
            "runs": len(runs),
            "runs_on_a_shared_boot": sum(boot["position"] > 1 for boot in boots if boot),
            "retries": len(setbacks),
        }

    def _breach(self, text: str) -> None:
        self.breaches.append(text)
        self._say(text)

    def _say(self, text: str) -> None:
        print(f"{time.monotonic() - self._started_s:6.1f} s  {text}", file=sys.stderr)
