# SPDX-License-Identifier: Apache-2.0
"""What a user may say about a file, and what is shown before it is imported. Imports no NumPy."""

from enum import StrEnum
from typing import Annotated, Literal

from pydantic import Field

from boardyard_schemas.base import Model
from boardyard_schemas.files.blocks import MAX_LINE_BYTES
from boardyard_schemas.names import Sha256, Title
from boardyard_schemas.problems import Problem

MAX_UNPACKED_BYTES = 16 << 30
MAX_COLUMNS = 512
MAX_MARKS_BYTES = 8 << 20

TimeUnit = Literal["ns", "us", "ms", "s", "min", "h", "d"]


class ColumnRole(StrEnum):
    """What a column holds. Several `time` columns add up, as a date and a time of day do."""

    TIME = "time"
    CURRENT = "current"
    VOLTAGE = "voltage"
    POWER = "power"
    DIGITAL = "digital"
    IGNORE = "ignore"


class ColumnChoice(Model):
    """A user's word on one column. What it leaves null is recognised as usual."""

    column: Annotated[int, Field(ge=1, le=MAX_COLUMNS)] | Title
    """Its number, from 1, or its name."""
    role: ColumnRole
    unit: Title | None = None
    rail: Title | None = None


class ImportOptions(Model):
    """What the file does not say, or says wrongly."""

    columns: list[ColumnChoice] = Field(default=[], max_length=MAX_COLUMNS)
    voltage_v: Annotated[float, Field(gt=0, le=1e4)] | None = None
    """The supply of each rail that has a current, but no voltage or power."""
    rate_hz: Annotated[float, Field(ge=1e-5, le=1e9)] | None = None
    """Samples a second, for a file with no time column."""
    time_unit: TimeUnit | None = None
    total_rail: Title | None = None
    """The rail that already includes the others."""
    decimal_mark: Literal[".", ","] | None = None
    max_step_s: Annotated[float, Field(gt=0, le=1e7)] | None = None
    """A longer step between stamps is a gap, and no other is. By default, the stamps decide."""
    skip_bad_lines: bool = False
    """Leaves out, with a warning, the lines that would otherwise stop the import."""
    part: Title | None = None
    """Which file of an archive, or which recording of a project, to read."""
    operations: Annotated[int, Field(ge=1, le=10**15)] | None = None
    """How many operations, such as inferences, each window of the marks file holds."""


class ImportLimits(Model):
    """The most that a lab takes."""

    upload_bytes: int
    unpacked_bytes: int
    marks_bytes: int = MAX_MARKS_BYTES
    line_bytes: int = MAX_LINE_BYTES
    columns: int = MAX_COLUMNS


class ImportRequest(Model):
    blob: Sha256
    """The file, as uploaded to /api/blobs."""
    name: Title
    """The file's name, which the trace takes."""
    options: ImportOptions = ImportOptions()
    marks_blob: Sha256 | None = None
    """A file of windows, which become the trace's phases."""


class ColumnPreview(Model):
    number: int
    """From 1."""
    name: str
    role: ColumnRole
    unit: str | None
    """Null if it is unknown, or if the role or the spelling (a date, say) takes none."""
    rail: str | None
    chosen: bool
    """True if the options set this column, and false if it was recognised."""


class ImportPreview(Model):
    """How a file would be read, judged from its first rows."""

    format: str | None = None
    """In words; null if the file was not recognised."""
    columns: list[ColumnPreview] = []
    rows: list[list[str]] = []
    """The first rows, with a cell for each column."""
    time_basis: str | None = None
    """Where the samples' times come from, in words; null if nothing gives them."""
    rails: list[str] = []
    total_rail: str | None = None
    windows: int = 0
    """How many the marks file holds."""
    units: dict[ColumnRole, list[str]] = {}
    """The units to offer for each role."""
    warnings: list[str] = []
    problems: list[Problem] = []
    """What blocks the import. Other options may mend them."""
