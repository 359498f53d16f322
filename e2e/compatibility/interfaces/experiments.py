# SPDX-License-Identifier: Apache-2.0
"""What campaign files rely on in the shipped experiments, and what a change to that breaks."""

from collections.abc import Iterator, Mapping
from typing import Any

from e2e.compatibility.interfaces.json_schemas import Json, sent_breaks, without_prose

from boardyard_workers.experiments import Experiment


def describe(experiments: Mapping[str, type[Experiment[Any]]]) -> Json:
    return {
        name: {
            "params": without_prose(experiment.params.model_json_schema()),
            "roles": sorted(experiment.roles),
            "metrics": {metric: info.unit for metric, info in experiment.metrics.items()},
        }
        for name, experiment in experiments.items()
    }


def breaks(old: Json, new: Json) -> Iterator[str]:
    for name, was in old.items():
        if (now := new.get(name)) is None:
            yield f"{name}: it is gone"
            continue
        yield from (f"{name}, params{each}" for each in sent_breaks(was["params"], now["params"]))
        if was["roles"] != now["roles"]:
            yield f"{name}: its roles are now {now['roles']}"
        for metric, unit in was["metrics"].items():
            if now["metrics"].get(metric) != unit:
                yield f"{name}: it no longer has the metric {metric} in {unit!r}"
