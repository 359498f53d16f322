# SPDX-License-Identifier: Apache-2.0
"""The figures that a psbox campaign opens on.

An exhibit knows parameters only as the campaign wrote them: one left at its default is None, or
no factor at all.
"""

from collections.abc import Iterator

from pydantic import JsonValue

from boardyard_workers.experiments import Baseline, Exhibit, Reference
from boardyard_workers.experiments.psbox.insulation import SEEN_AT_WORK
from boardyard_workers.experiments.psbox.params import App, Runs, having
from boardyard_workers.experiments.psbox.programs import APPS

PAPERS_TOTAL_LOSS_PCT = 9.8


class Exhibits:
    def __init__(self, runs: Runs) -> None:
        self._runs = sorted(runs, key=lambda each: (each[0].rival != "none", each[0].rival))
        self._written = {name for _, run in runs for name in run.params}

    def __iter__(self) -> Iterator[tuple[str, Exhibit]]:
        for app in APPS:
            if runs := having(self._runs, study="insulation", app=app):
                yield f"{app}-energy", self._energy(app, runs)
            for accounting in ("psbox", "usage-share"):
                if overlaid := having(runs, accounting=accounting):
                    yield f"{app}-{accounting}", self._overlay(app, accounting, overlaid)
        if runs := having(self._runs, study="confinement"):
            yield "confinement", self._confinement(runs)
        if runs := having(self._runs, study="adaptation"):
            yield "adaptation", self._adaptation(runs)

    def _factors(self, *names: str) -> tuple[str, ...]:
        return tuple(name for name in names if name in self._written)

    def _where(self, runs: Runs, *names: str) -> dict[str, tuple[JsonValue, ...]]:
        return {
            name: tuple(dict.fromkeys(run.params.get(name) for _, run in runs))
            for name in self._factors("study", *names)
        }

    def _energy(self, app: App, runs: Runs) -> Exhibit:
        alone, baseline = having(runs, rival="none"), None
        if 0 < len(alone) < len(runs):
            baseline = Baseline(
                where={"rival": alone[0][1].params.get("rival")}, relation="percent"
            )
        return Exhibit(
            kind="bar",
            title=f"Energy that {app} is told of{', against running alone' if baseline else ''}",
            metrics=("app_energy_j",),
            where=self._where(runs, "app", "rival"),
            rows=self._factors("accounting", "balloons"),
            columns=self._factors("rival"),
            statistic="median",
            baseline=baseline,
            labels={"rival=none": "alone"},
        )

    def _overlay(self, app: App, accounting: str, runs: Runs) -> Exhibit:
        return Exhibit(
            kind="trace",
            title=f"Power that {app} saw by {accounting}, with its waits cut out",
            where=self._where(runs, "app", "rival", "accounting"),
            rows=self._factors("rival", "balloons"),
            observed=SEEN_AT_WORK,
            labels={"rival=none": "alone"},
        )

    def _confinement(self, runs: Runs) -> Exhibit:
        return Exhibit(
            kind="bar",
            title="Throughput lost when one instance enters its box",
            metrics=("rival_loss_pct", "boxed_loss_pct", "total_loss_pct"),
            where=self._where(runs),
            rows=("metric",),
            columns=self._factors("instances"),
            statistic="median",
            references=(Reference(value=PAPERS_TOTAL_LOSS_PCT, label="total in the psbox paper"),),
        )

    def _adaptation(self, runs: Runs) -> Exhibit:
        return Exhibit(
            kind="bar",
            title="Power of the fidelity that the app chose for each budget",
            metrics=("seen_mw", "true_mw"),
            where=self._where(runs),
            rows=("metric",),
            columns=self._factors("budget_mw"),
            statistic="median",
            labels={"seen_mw": "seen in its box", "true_mw": "alone, by the lab's meter"},
        )
