# SPDX-License-Identifier: Apache-2.0
"""What is asked of a comparison, and what it answers. Imports no NumPy."""

from typing import Annotated, Literal

from pydantic import Field

from boardyard_schemas.base import Model
from boardyard_schemas.recordings.models import Event


class DiffOptions(Model):
    ignore: Annotated[list[Annotated[str, Field(max_length=200)]], Field(max_length=64)] = []
    """More registers to take as volatile."""
    exact: bool = False
    """Also compares data words, addresses, volatile registers and the contents of dumps."""


Change = Literal["same", "changed", "only_a", "only_b"]


class RecordingDifference(Model):
    """Neighbouring rows of the alignment that differ in one way."""

    change: Literal["changed", "only_a", "only_b"]
    row: int
    rows: int
    a: int | None
    """Its first event in A; for only_b, the event that follows there, if any. Likewise `b`."""
    b: int | None


class DiffRow(Model):
    change: Change
    a: Event | None
    b: Event | None
    fields: list[str]
    """The fields in which a changed value differs."""


class DiffPage(Model):
    total: int
    offset: int
    rows: list[DiffRow]


class Diff(Model):
    same: bool
    first: DiffRow | None
    """The first real divergence."""
    explanation: str
    """That divergence in a sentence, or that there is none."""
    rows: int
    changed: int
    only_a: int
    only_b: int
    total_differences: int
    differences: list[RecordingDifference]
    """The first 1,000."""
    ignored: list[str]
    """What differs and was let pass, with counts."""
    warnings: list[str]
