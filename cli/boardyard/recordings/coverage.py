# SPDX-License-Identifier: Apache-2.0
"""The coverage of templates, in files or in a campaign, for a terminal."""

import itertools
from collections.abc import Iterator, Sequence
from pathlib import Path

from boardyard.terminal import print_line, print_table
from boardyard_schemas.problems import BadInputError
from boardyard_schemas.recordings.coverage.asking import ask
from boardyard_schemas.recordings.coverage.grid import coverage_of
from boardyard_schemas.recordings.coverage.models import (
    Coverage,
    CoverageCell,
    CoveredPart,
    RequestCoverage,
    TemplateLink,
)
from boardyard_schemas.recordings.coverage.scope import Scope
from boardyard_schemas.recordings.reader import Recording


def read_coverage(sources: Sequence[str], request: str | None) -> Coverage | RequestCoverage:
    """A lone source that is no file is a campaign."""
    if len(sources) == 1 and not (Path(sources[0]).is_file() or sources[0].endswith(".rec")):
        return _of_campaign(sources[0], request)
    scopes = [_read(Path(source)) for source in dict.fromkeys(sources)]
    return coverage_of(scopes) if request is None else ask(request, scopes)


def _of_campaign(id_or_name: str, request: str | None) -> Coverage | RequestCoverage:
    from boardyard.campaigns.finding import find_campaign
    from boardyard.connection import api_only, connect

    with connect(otherwise=api_only) as client:
        path = f"/campaigns/{find_campaign(client, id_or_name).id}/coverage"
        if request is None:
            return client.get(path, Coverage)
        return client.get(f"{path}/request", RequestCoverage, text=request)


def _read(path: Path) -> Scope:
    try:
        recording = Recording.open(path)
    except OSError as error:
        message = f"It cannot be read ({error.strerror})."
        raise BadInputError.at((), message, "Give a .rec file.", str(path)) from error
    if recording.value_of("system") != "driverlet":
        raise BadInputError.at((), "This is no driverlet template.", "Leave it out.", str(path))
    return Scope.of(recording, TemplateLink(name=str(path), id=None))


def print_coverage(coverage: Coverage) -> None:
    if not coverage.groups:
        print_line("No passed run has kept a template.")
    for position, group in enumerate(coverage.groups):
        if position:
            print_line("")
        print_line(f"{group.key} {group.value}" if group.key else "No medium or device")
        places = itertools.product(*(axis.values for axis in group.axes))
        rows = [
            [*(value.text for value in place), cell.state, *details]
            for place, cell in zip(places, group.cells, strict=False)
            for details in _details(cell)
        ]
        headings = [*(axis.parameter for axis in group.axes), "State", "Requests", "By"]
        print_table(headings, rows, left=len(headings))
        for reset in group.resets:
            print_line(f"Reset by {reset.name}")
        for note in group.notes:
            print_line(f"Note: {note}")


def _details(cell: CoverageCell) -> Iterator[tuple[str, str]]:
    for part in cell.parts:
        yield _requests(part), ", ".join(template.name for template in part.templates)
    if not cell.parts:
        yield "", f"run {cell.run.id} ({cell.run.state})" if cell.run else ""


def _requests(part: CoveredPart) -> str:
    reaches = (
        f"{reach.parameter} {' or '.join(each.text for each in reach.ranges)}"
        + (f" ({'at most ' * bool(part.conditions)}{reach.share})" if reach.share else "")
        for reach in part.reaches
    )
    return "; ".join([*reaches, *(f"only if {each}" for each in part.conditions)])
