# SPDX-License-Identifier: Apache-2.0
"""The runs behind an exhibit. This is all that a report freezes, and all that a bundle needs."""

from collections.abc import Iterator, Mapping
from datetime import datetime
from typing import NamedTuple

from pydantic import JsonValue

from boardyard_schemas.analysis.exhibits import Direction
from boardyard_schemas.base import Model, Origin
from boardyard_schemas.names import Id

RUN_FACTS = (
    *("campaign", "campaign_id", "experiment", "commit", "board", "board_kind", "host"),
    *("image", "image_id", "repeat", "run"),
)
"""Factors that every run has. A parameter of such a name is the factor `param.NAME`."""
VALUE_FACTS = ("metric", "origin", "unit")
"""Factors of a number rather than of its run."""


def factor_name(parameter: str) -> str:
    return f"param.{parameter}" if parameter in (*RUN_FACTS, *VALUE_FACTS) else parameter


def parameter_factors(params: Mapping[str, JsonValue]) -> dict[str, JsonValue]:
    return {factor_name(name): value for name, value in _leaves(params, "")}


def _leaves(params: Mapping[str, JsonValue], prefix: str) -> Iterator[tuple[str, JsonValue]]:
    for key, value in params.items():
        if isinstance(value, dict):
            yield from _leaves(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


class Reading(NamedTuple):
    value: float
    unit: str
    origin: Origin


class Exclusion(Model):
    run: Id
    reason: str
    by: str
    at: datetime


class RunRecord(Model):
    id: Id
    campaign_id: Id
    state: str
    """Only `passed` runs count."""
    boot: int | None
    """Runs that share one are one cluster. Null for a run that stands alone."""
    factors: dict[str, JsonValue]
    """Its parameters by dotted name, and RUN_FACTS."""
    metrics: dict[str, Reading]
    software: dict[str, str] = {}
    finished_at: datetime | None = None


class CampaignRecord(Model):
    id: Id
    name: str
    experiment: str
    owner: str
    created_at: datetime
    spec: dict[str, JsonValue]
    """Its campaign file."""


class ImageRecord(Model):
    id: str
    name: str
    sources: dict[str, str]


class TraceCurve(Model):
    """A run's trace, thinned to what a figure can show. Null is a gap."""

    quantity: str
    unit: str
    origin: Origin
    average: float
    """Over all of the curve, from the raw samples."""
    time_s: tuple[float, ...]
    low: tuple[float | None, ...]
    mean: tuple[float | None, ...]
    high: tuple[float | None, ...]


class Dataset(Model):
    campaigns: tuple[CampaignRecord, ...] = ()
    images: tuple[ImageRecord, ...] = ()
    runs: tuple[RunRecord, ...]
    exclusions: tuple[Exclusion, ...] = ()
    order: dict[str, tuple[JsonValue, ...]] = {}
    """The values of each swept parameter, as the campaign files list them."""
    metric_names: tuple[str, ...] = ()
    """Those that may be asked about though none of these runs has them."""
    better: dict[str, Direction] = {}
    samples: dict[Id, dict[str, tuple[float, ...]]] = {}
    """By run and metric. Only a CDF has them, and only of its own metric."""
    traces: dict[Id, TraceCurve] = {}
    """By run. Only a trace overlay has them."""
