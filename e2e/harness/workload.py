# SPDX-License-Identifier: Apache-2.0
"""Campaigns whose every result shows which run it belongs to, and which execution made it."""

from e2e.harness.lab import Json, Lab, wait_for

RETRIES = 10

_SWEPT = "env.CELL"
_CELL_STRIDE = 100
_REPORT = (
    "boardyard metric number $((CELL + BOARDYARD_REPEAT)) count;"
    "boardyard metric nonce $((0x$(cut -c 25- /proc/sys/kernel/random/uuid))) count"
)


class Workload:
    """One campaign, which starts with one cell. It remembers what it has asked for."""

    def __init__(self, lab: Lab, work: str = "true", repeats: int = 1, **keys: Json) -> None:
        self._lab = lab
        self._cells = [0]
        self._repeats = repeats
        spec = {
            "name": "faults",
            "experiment": "shell",
            "params": {"commands": [_REPORT, work]},
            "retries": RETRIES,
            **self._sweep(self._cells),
        }
        self.id: int = lab.post("/campaigns", spec | keys)["id"]

    @property
    def numbers(self) -> list[int]:
        """One for each run."""
        return [cell + repeat for cell in self._cells for repeat in range(1, self._repeats + 1)]

    def add_cell(self) -> None:
        cells = [*self._cells, self._cells[-1] + _CELL_STRIDE]
        self._lab.post(f"/campaigns/{self.id}/extend", self._sweep(cells))
        self._cells = cells

    def campaign(self) -> Json:
        return self._lab.get(f"/campaigns/{self.id}")

    def runs(self, *, unfinished: bool = False) -> list[Json]:
        """Each with its attempts."""
        listed = self._lab.get(f"/campaigns/{self.id}/results.json")["runs"]
        wanted = (run for run in listed if not unfinished or run["state"] in ("queued", "running"))
        return [self._lab.get(f"/runs/{run['id']}") for run in wanted]

    def wait(self, seconds: float) -> None:
        wait_for(lambda: self.campaign()["finished_at"], seconds, pause_s=0.2)

    def _sweep(self, cells: list[int]) -> Json:
        return {"matrix": {_SWEPT: cells}, "repeats": self._repeats}


def number_of(run: Json) -> int:
    return int(run["cell"][_SWEPT] + run["repeat"])
