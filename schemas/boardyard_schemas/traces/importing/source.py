# SPDX-License-Identifier: Apache-2.0
"""Every format is opened as a table, so that one set of rules makes traces of them all."""

from collections.abc import Callable, Generator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from boardyard_schemas.traces.importing.cells.headings import Meaning
from boardyard_schemas.traces.importing.cells.readers import Reader
from boardyard_schemas.traces.models import SampleKind, TraceInfo

HEAD_ROWS = 2000
"""Columns, spellings and clocks are judged from this many rows."""

Readers = Mapping[int, Reader]
"""By the index of the column that each reads."""


@dataclass
class Column:
    index: int
    name: str
    cells: list[str]
    """Of the first rows."""
    known: Meaning | None = None
    """What the format itself says of the column, which spares reading its heading."""

    def __str__(self) -> str:
        return f"{self.name!r:.80}"


class Rows(NamedTuple):
    lines: NDArray[np.int64]
    """Each row's line in a text file, or else its number from 1."""
    values: dict[int, NDArray[Any]]
    """What each reader made of its column."""


@dataclass
class Source:
    format: str
    columns: list[Column]
    head_lines: Sequence[int]
    """The lines of the columns' `cells`."""
    read: Callable[[Readers], Generator[Rows, None, None]]
    """May be called once."""
    place: str = "row"
    """What `Rows.lines` counts."""
    heading_line: int | None = None
    separator: str | None = None
    decimal_mark: str | None = None
    """Given if the format fixes it."""
    rate_hz: float | None = None
    is_timed_by_rate: bool = False
    """Planning sets it if no column gives the times."""
    sample_kind: SampleKind = SampleKind.INSTANT
    started_at: datetime | None = None
    total_rail: str | None = None
    exported: TraceInfo | None = None
    """The description that Boardyard's own exports carry."""
    warnings: list[str] = field(default_factory=list)
    """Grows as the file is planned for and read."""
