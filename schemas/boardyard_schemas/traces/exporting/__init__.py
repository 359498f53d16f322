# SPDX-License-Identifier: Apache-2.0
"""A range of a trace at its full rate, in other tools' formats. See docs/reference/energy.md."""

from __future__ import annotations

from collections.abc import Generator
from importlib import import_module
from typing import TYPE_CHECKING, Literal, NamedTuple

if TYPE_CHECKING:
    from boardyard_schemas.traces.lanes import Lanes
    from boardyard_schemas.traces.reader import Trace

FormatName = Literal["csv", "parquet", "jls", "perfetto"]


class Format(NamedTuple):
    suffix: str
    media_type: str


FORMATS: dict[FormatName, Format] = {
    "csv": Format(".csv", "text/csv"),
    "parquet": Format(".parquet", "application/vnd.apache.parquet"),
    "jls": Format(".jls", "application/octet-stream"),
    "perfetto": Format(".pftrace", "application/octet-stream"),
}


def export(
    trace: Trace,
    format_name: FormatName,
    start_ns: int | None = None,
    end_ns: int | None = None,
    lanes: Lanes | None = None,
) -> Generator[bytes]:
    """The file in pieces, so that memory does not grow with it. By default, the whole trace.

    A range that cannot be exported raises BadInputError here, before the first piece.
    Only a Perfetto trace holds lanes.
    """
    # Each format has a large library behind it, which only its users should wait for.
    from boardyard_schemas.traces.exporting.excerpt import Excerpt

    module = import_module(f"{__name__}.{format_name}_file")
    pieces: Generator[bytes] = module.pieces(Excerpt(trace, start_ns, end_ns, lanes))
    return pieces
