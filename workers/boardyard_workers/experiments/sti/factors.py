# SPDX-License-Identifier: Apache-2.0
"""A campaign's parameters as exhibits know them: as written, so None if left at the default."""

import json
from collections import defaultdict

from pydantic import JsonValue

from boardyard_schemas.analysis.datasets import parameter_factors
from boardyard_schemas.runs import Run
from boardyard_workers.experiments.sti.params import METHOD_NAMES, StiParams
from boardyard_workers.experiments.sti.study import Runs

_NAMES = {
    "method": "Method",
    "bits": "Bits",
    "buffer_mib": "Buffer (MiB)",
    "deadline_ms": "Deadline (ms)",
    "flash_mb_s": "Flash (MB/s)",
}
_UNITS = {"bits": " bits", "buffer_mib": " MiB", "deadline_ms": " ms"}
_ONLY_FOR = {"bits": "for baselines", "buffer_mib": "for STI"}
_LONGEST_LABEL = 500
_UNSET = "(unset)"
_MOST_ROW_FACTORS = 6


def _text(value: JsonValue) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return value if isinstance(value, str) else _UNSET if value is None else json.dumps(value)


class Factors:
    def __init__(self, runs: Runs) -> None:
        self._runs = runs
        self._written = {run.id: parameter_factors(run.params) for _, run in runs}
        self._named = {name for written in self._written.values() for name in written}
        self.all = [*_NAMES, *sorted(self._named - _NAMES.keys())]
        self.varied = [name for name in self.all if len(self._seen(name, runs)) > 1]

    def _seen(self, name: str, runs: Runs) -> tuple[JsonValue, ...]:
        values = [self._written[run.id].get(name) for _, run in runs]
        return tuple({_text(value): value for value in values}.values())

    def placed(self, *names: str) -> tuple[str, ...]:
        return tuple(name for name in names if name in self._named)

    def series(self, runs: Runs, *columns: str) -> tuple[str, ...]:
        """All that tells these runs apart but for the columns, so that no cell pools two."""
        names = [n for n in self.varied if n not in columns and len(self._seen(n, runs)) > 1]
        return tuple(names or self.placed("method"))[:_MOST_ROW_FACTORS]

    def where(self, runs: Runs) -> dict[str, tuple[JsonValue, ...]]:
        def order(member: tuple[StiParams, Run]) -> tuple[int, float, float, float]:
            params = member[0]
            rank = list(METHOD_NAMES).index(params.method)
            return rank, -(params.bits or 0), params.buffer_mib or 0, params.deadline_ms

        ordered = Runs(tuple(sorted(runs, key=order)))
        return {name: self._seen(name, ordered) for name in self.varied if name in _NAMES}

    def name(self, factor: str) -> str:
        return _NAMES.get(factor, factor)

    def value(self, factor: str, params: StiParams, run: Run) -> str:
        """Empty if the method takes no notice of it."""
        if factor == ("bits" if params.method == "sti" else "buffer_mib"):
            return ""
        if factor == "method":
            return METHOD_NAMES[params.method]
        if factor == "flash_mb_s" and not params.flash_mb_s:
            return "unpaced"
        return _text(parameter_factors(params.model_dump(mode="json")).get(factor))

    def labels(self, runs: Runs, rows: tuple[str, ...], columns: tuple[str, ...]) -> dict[str, str]:
        """A row's values get their units, so that a legend can go without the factors' names."""
        labels = {}
        for name in rows + columns:
            unit = _UNITS.get(name, "") if name in rows else ""
            labels[name] = self.name(name).partition(" (")[0] if unit else self.name(name)
            meanings = defaultdict(set)
            for params, run in runs:
                written = _text(self._written[run.id].get(name))
                meanings[f"{name}={written}"].add(self.value(name, params, run))
            for key, texts in meanings.items():
                shown = max(texts) and max(texts) + unit
                labels[key] = f"{shown} {_ONLY_FOR[name]}" if shown and "" in texts else shown
        return {k: v for k, v in labels.items() if max(len(k), len(v)) <= _LONGEST_LABEL}
