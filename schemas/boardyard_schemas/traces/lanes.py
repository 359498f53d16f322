# SPDX-License-Identifier: Apache-2.0
"""Labelled intervals on a trace's clock. See docs/formats/trace-format.md. Imports no NumPy."""

from itertools import chain
from operator import gt
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from boardyard_schemas.base import Model, Origin
from boardyard_schemas.traces.models import DurationNs, Name, TimeNs

MAX_LANES = 32
MAX_INTERVALS = 200_000
"""Of one board in one run, over all lanes."""
MAX_LANE_ROWS = 16


class LaneRow(Model):
    """Intervals in order of time, of which none overlaps another. The lists are equally long."""

    starts_ns: list[TimeNs]
    ends_ns: list[TimeNs]
    labels: list[Annotated[int, Field(ge=0)]]
    """Positions in the labels of the whole set."""

    @model_validator(mode="after")
    def _check_order(self) -> Self:
        starts, ends = self.starts_ns, self.ends_ns
        if not len(starts) == len(ends) == len(self.labels):
            raise ValueError("a row needs as many starts as ends and labels")
        if any(chain(map(gt, starts, ends), map(gt, ends, starts[1:]))):
            raise ValueError("a row's intervals overlap or are out of order")
        return self


class IntervalLane(Model):
    name: Name
    rows: list[LaneRow] = Field(max_length=MAX_LANE_ROWS)
    """Several where intervals overlap, and none in an empty lane."""


class Lanes(Model):
    """What one board did when, in one attempt."""

    version: Literal[1] = 1
    origin: Origin
    uncertainty_ns: DurationNs
    """The most by which a time may be out on the trace's clock."""
    labels: list[Name]
    lanes: list[IntervalLane] = Field(max_length=MAX_LANES)

    @model_validator(mode="after")
    def _check_intervals(self) -> Self:
        rows = [row for lane in self.lanes for row in lane.rows]
        if sum(len(row.labels) for row in rows) > MAX_INTERVALS:
            raise ValueError(f"there are more than {MAX_INTERVALS:,} intervals")
        if any(max(row.labels, default=-1) >= len(self.labels) for row in rows):
            raise ValueError("an interval's label is not among the labels")
        return self
