# SPDX-License-Identifier: Apache-2.0
"""The four promises of a lab under faults. Each judge lists the breaches that it finds, in words.

They go by what was asked for, people's routes, InfluxDB, labgrid, the process table and the
virtual-board daemon's log. None reads the lab's own records of leases.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress

from e2e.harness.daemon_log import overlaps, turns
from e2e.harness.lab import Json, Lab, wait_for
from e2e.harness.processes import families
from e2e.harness.workload import Workload, number_of

Breaches = list[str]


def verdict(lab: Lab, workloads: Sequence[Workload], settle_s: float) -> dict[str, Breaches]:
    """For campaigns that should have ended. The lab has `settle_s` for each kind of clean-up."""
    leaked = _once_settled(lambda: leases_leaked(lab), settle_s)
    lost = _once_settled(lambda: [b for each in workloads for b in runs_lost(lab, each)], settle_s)
    return {
        "runs_lost": lost,
        "runs_counted_twice": [b for each in workloads for b in runs_counted_twice(lab, each)],
        "leases_leaked": leaked,
        "boards_driven_twice": boards_driven_twice(lab),
    }


def runs_lost(lab: Lab, workload: Workload) -> Breaches:
    """Each run that was asked for must have passed, with its own result in the API and InfluxDB."""
    runs = {number_of(run): run for run in workload.runs()}
    recorded = _recorded_numbers(lab, workload)

    def flaw(number: int) -> str | None:
        if (run := runs.get(number)) is None:
            return "has no run"
        if run["state"] != "passed":
            return f"is {run['state']}: {run['message'] or run['waiting']}"
        if _metric(run, "number") != number:
            return f"has the result {_metric(run, 'number')}"
        return None if recorded[number] else "is missing from InfluxDB"

    return _described(workload, flaw)


def runs_counted_twice(lab: Lab, workload: Workload) -> Breaches:
    """Each must be listed once, pass once, have an execution of its own, and be recorded once."""
    runs = workload.runs()
    nonces = Counter(_metric(run, "nonce") for run in runs if run["state"] == "passed")
    recorded = _recorded_numbers(lab, workload)

    def flaw(number: int) -> str | None:
        listed = [run for run in runs if number_of(run) == number]
        passes = [each for run in listed for each in run["attempts"] if each["state"] == "passed"]
        counts = {
            "runs": len(listed),
            "attempts that passed": len(passes),
            "runs with its nonce": max(
                (nonces[_metric(run, "nonce")] for run in listed), default=0
            ),
            "points in InfluxDB": recorded[number],
        }
        return ", ".join(f"has {count} {what}" for what, count in counts.items() if count > 1)

    return _described(workload, flaw)


def leases_leaked(lab: Lab) -> Breaches:
    """With no work left, nothing may hold, lock or power a board, or be left from doing so."""
    table = lab.processes()
    drivers = {turn.who for turn in turns(lab.daemon_dir) if turn.drove}
    orphans = set(table) - families([lab.supervisor], table)
    _heading, *locks = lab.labgrid("who").splitlines()
    return [
        *(
            f"{board['name']} is {board['state']}"
            for board in lab.get("/boards")
            if board["holder"] or board["state"] != "idle"
        ),
        *(f"labgrid has the lock {' '.join(lock.split())}" for lock in locks),
        *(f"QEMU still runs as {emulator.pid}" for emulator in lab.emulators()),
        *(
            f"process {process.pid} is left: {process.command}"
            for process in table
            if process in orphans or (process.pid, process.started) in drivers
        ),
    ]


def boards_driven_twice(lab: Lab) -> Breaches:
    """No process may switch a board or type at it during another's turn."""
    return [
        f"{one.board} was in the hands of {one.who} and {other.who} at {other.first_ns} ns"
        for one, other in overlaps(turns(lab.daemon_dir))
    ]


def _once_settled(judge: Callable[[], Breaches], seconds: float) -> Breaches:
    with suppress(TimeoutError):
        wait_for(lambda: not judge(), seconds, pause_s=0.3)
        return []
    return judge()


def _described(workload: Workload, flaw: Callable[[int], str | None]) -> Breaches:
    found = ((number, flaw(number)) for number in workload.numbers)
    return [f"number {number} of campaign {workload.id} {text}" for number, text in found if text]


def _metric(run: Json, name: str) -> float | None:
    return float(run["metrics"][name]["value"]) if name in run["metrics"] else None


def _recorded_numbers(lab: Lab, workload: Workload) -> Counter[float]:
    query = f"SELECT value FROM metric WHERE metric = 'number' AND campaign = '{workload.id}'"
    return Counter(value for series in lab.series(query) for _, value in series["values"])
