# SPDX-License-Identifier: Apache-2.0
"""Where two recordings part, for a person or a script."""

import json
from collections.abc import Sequence
from pathlib import Path

from boardyard.recordings.event_report import event_text
from boardyard.terminal import print_line, print_table
from boardyard_schemas.recordings.comparing.comparison import Comparison
from boardyard_schemas.recordings.comparing.models import Diff, DiffRow
from boardyard_schemas.recordings.inspecting.inspector import Inspector
from boardyard_schemas.recordings.models import Event

_MARKS = {"same": "", "changed": "!", "only_a": "<", "only_b": ">"}

Lines = tuple[int | None, int | None]


def lines_of_divergence(diff: Diff, a: Inspector, b: Inspector) -> Lines:
    """In the logs that A and B were read from."""
    if not diff.differences:
        return None, None
    first = diff.differences[0]
    return (
        None if first.a is None else a.event(first.a).line,
        None if first.b is None else b.event(first.b).line,
    )


def diff_json(diff: Diff, lines: Lines) -> str:
    found = diff.model_dump(mode="json") | {"lines": dict(zip("ab", lines, strict=True))}
    return json.dumps(found, indent=2)


def print_diff(
    comparison: Comparison, diff: Diff, paths: Sequence[Path], lines: Lines, context: int
) -> None:
    print_line(diff.explanation)
    if diff.differences:
        for side, path, line in zip("AB", paths, lines, strict=True):
            print_line(f"{side}: {path}" + (f", line {line} of its log" if line else ""))
        row = diff.differences[0].row
        offset = max(row - context, 0)
        rows = comparison.rows(offset, row - offset + context + 1).rows
        print()
        print_table(["", "Event", "A", "Event", "B", ""], [_cells(each) for each in rows], left=6)
        print(
            f"\nOf {diff.rows:,} aligned rows: {diff.changed:,} changed (!), "
            f"{diff.only_a:,} only in A (<), {diff.only_b:,} only in B (>)."
        )
    for ignored in diff.ignored:
        print_line(f"Ignored: {ignored}")
    for warning in diff.warnings:
        print_line(f"Warning: {warning}")


def _cells(row: DiffRow) -> list[str]:
    return [_MARKS[row.change], *_side(row.a), *_side(row.b), " ".join(row.fields)]


def _side(event: Event | None) -> list[str]:
    if event is None:
        return ["", ""]
    return [str(event.index), event_text(event) + ("" if event.value else f" {event.text}")]
