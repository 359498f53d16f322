# SPDX-License-Identifier: Apache-2.0
"""A campaign's runs, and the setting among them that its headline is about."""

import statistics
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Self

from boardyard_schemas.runs import Run, RunState
from boardyard_workers.experiments import CampaignResults, Quantity
from boardyard_workers.experiments.sti.params import DEFAULT_BUFFER_MIB, StiParams

HEADLINE_FLASH_MB_S = 80
HEADLINE_DEADLINE_MS = 400


@dataclass(frozen=True)
class Runs:
    """Runs in any state, each with its parameters, defaults included."""

    members: tuple[tuple[StiParams, Run], ...]

    @classmethod
    def of(cls, results: CampaignResults) -> Self:
        return cls(tuple((StiParams.model_validate(r.params).settled(), r) for r in results.runs))

    def __iter__(self) -> Iterator[tuple[StiParams, Run]]:
        return iter(self.members)

    def __bool__(self) -> bool:
        return bool(self.members)

    def at(self, **wanted: object) -> "Runs":
        return self.among(**{name: [value] for name, value in wanted.items()})

    def among(self, **wanted: list[Any]) -> "Runs":
        def fits(params: StiParams) -> bool:
            return all(getattr(params, name) in values for name, values in wanted.items())

        return Runs(tuple(member for member in self.members if fits(member[0])))

    def values(self, name: str) -> list[Any]:
        return list(dict.fromkeys(getattr(params, name) for params, _ in self.members))

    def commonest(self, name: str, preferred: object) -> Any:
        """The preferred value, if any run has it."""
        values = [getattr(params, name) for params, _ in self.members]
        return preferred if preferred in values or not values else statistics.mode(values)

    def passed(self) -> "Runs":
        return Runs(tuple(each for each in self.members if each[1].state is RunState.PASSED))

    def readings(self, metric: str) -> list[Quantity]:
        return [run.metrics[metric] for _, run in self.passed()]


def mean(readings: Iterable[Quantity], weights: Iterable[float] | None = None) -> Quantity:
    first, *others = every = list(readings)
    if any(other.origin != first.origin for other in others):
        raise ValueError("The runs have several origins. Hold the campaign to one kind of board.")
    value = statistics.fmean([each.value for each in every], weights and list(weights))
    return first.model_copy(update={"value": value})


class Study:
    def __init__(self, runs: Runs) -> None:
        self.runs = runs
        self.flash_mb_s: float | None = runs.commonest("flash_mb_s", HEADLINE_FLASH_MB_S)
        self.main = runs.at(flash_mb_s=self.flash_mb_s)
        elastic = self.main.at(method="sti")
        self.buffer_mib: float = elastic.commonest("buffer_mib", DEFAULT_BUFFER_MIB)
        self.ours = elastic.at(buffer_mib=self.buffer_mib)
        deadlines = (self.ours or self.main).values("deadline_ms")
        self.deadline_ms: float = (
            HEADLINE_DEADLINE_MS if HEADLINE_DEADLINE_MS in deadlines else max(deadlines)
        )
        self.headline = self.ours.at(deadline_ms=self.deadline_ms)
        loading = self.main.at(method="load-exec")
        self.load_exec = loading.at(bits=max(loading.values("bits"), default=None))
