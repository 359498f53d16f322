# SPDX-License-Identifier: Apache-2.0
"""Campaigns whose every result shows which run it belongs to, and which execution made it."""

from e2e.harness.lab import Json, Lab, wait_for

RETRIES = 10
SWEPT = "env.NUMBER"

_REPORT = (
    "boardyard metric number $NUMBER count;"
    "boardyard metric nonce $((0x$(cut -c 25- /proc/sys/kernel/random/uuid))) count"
)


class Workload:
    """One campaign, with a run for each of `numbers`. It remembers what it asked for."""

    def __init__(self, lab: Lab, runs: int, work: str = "true", **keys: Json) -> None:
        self._lab = lab
        self.numbers = list(range(runs))
        spec = {
            "name": "faults",
            "experiment": "shell",
            "params": {"commands": [_REPORT, work]},
            "matrix": {SWEPT: self.numbers},
            "retries": RETRIES,
        }
        self.id: int = lab.post("/campaigns", spec | keys)["id"]

    def add(self, runs: int) -> None:
        self.numbers = list(range(len(self.numbers) + runs))
        self._lab.post(f"/campaigns/{self.id}/extend", {"matrix": {SWEPT: self.numbers}})

    def campaign(self) -> Json:
        return self._lab.get(f"/campaigns/{self.id}")

    def runs(self, *, unfinished: bool = False) -> list[Json]:
        """Each with its attempts."""
        listed = self._lab.get(f"/campaigns/{self.id}/results.json")["runs"]
        wanted = (run for run in listed if not unfinished or run["state"] in ("queued", "running"))
        return [self._lab.get(f"/runs/{run['id']}") for run in wanted]

    def wait(self, seconds: float) -> None:
        wait_for(lambda: self.campaign()["finished_at"], seconds, pause_s=0.2)
