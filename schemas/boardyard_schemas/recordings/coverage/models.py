# SPDX-License-Identifier: Apache-2.0
"""What is said of templates' coverage. Imports no NumPy.

A number may not fit JavaScript's, so a range comes with its text.
"""

from typing import Literal

from boardyard_schemas.base import Model
from boardyard_schemas.campaigns.spec import Params
from boardyard_schemas.runs import RunState

CellState = Literal["covered", "recording", "failed", "uncovered"]
"""A cell has `failed` if a run of it has ended, and gave no template that counts."""


class TemplateLink(Model):
    name: str
    id: int | None
    """An artifact's. Null for a file that is in no lab."""


class ValueRange(Model):
    low: int
    high: int
    text: str


class CoverageAxis(Model):
    """A parameter that templates pin, with the gaps between their values."""

    parameter: str
    values: list[ValueRange]


class Reach(Model):
    """The values that another parameter may have."""

    parameter: str
    ranges: list[ValueRange]
    share: str | None
    """Such as '99.99% of 8,388,608', if the templates say how many values there are."""


class CoveredPart(Model):
    """Templates whose requests, merged, are every combination of `reaches`."""

    reaches: list[Reach]
    conditions: list[str]
    """Constraints that are no ranges. They must hold too, so the ranges only bound the part."""
    templates: list[TemplateLink]


class CellRun(Model):
    id: int
    state: RunState


class CoverageStatus(Model):
    state: CellState
    run: CellRun | None
    """The one that is recording it, or that failed to."""
    record: Params | None
    """The cell to add to the campaign to record it, at the lowest values of a gap.

    Null unless it is uncovered and the experiment has a parameter for each axis.
    """


class CoverageCell(CoverageStatus):
    parts: list[CoveredPart]


class CoverageGroup(Model):
    key: str | None
    """The property that tells groups apart: medium, or else device."""
    value: str
    devices: list[str]
    axes: list[CoverageAxis]
    cells: list[CoverageCell]
    """One for each combination of the axes' values, the last axis changing fastest."""
    resets: list[TemplateLink]
    notes: list[str]
    example: str
    """A request, as it is written to ask about it."""


class Coverage(Model):
    groups: list[CoverageGroup]
    """None at all if there is no template."""


class RequestCoverage(CoverageStatus):
    template: TemplateLink | None
    reason: str
