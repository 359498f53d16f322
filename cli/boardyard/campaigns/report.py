# SPDX-License-Identifier: Apache-2.0
"""A finished campaign, for a person at a terminal."""

import textwrap
from typing import NoReturn

import typer
from rich.table import Column, Table

from boardyard.terminal import console, printable, say
from boardyard_schemas.campaigns.status import CampaignResults, CampaignState
from boardyard_schemas.results import Quantity
from boardyard_schemas.runs import RunState

MAX_LISTED_RUNS = 10


def exit_with_report(results: CampaignResults, *, as_json: bool) -> NoReturn:
    if as_json:
        print(results.model_dump_json(indent=2))
        for line in shortfalls(results):
            say(line)
    else:
        print_report(results)
    raise typer.Exit(0 if results.state is CampaignState.PASSED else 1)


def print_report(results: CampaignResults) -> None:
    if results.summary:
        figure, value = Column("Figure", overflow="fold"), Column("Value", justify="right")
        table = Table(figure, value, "Unit", "Origin", box=None)
        for name, q in results.summary.items():
            table.add_row(printable(name), f"{q.value:.5g}", printable(q.unit), q.origin)
        console().print(table)
    for line in shortfalls(results):
        print(printable(line))
    for build in results.builds:
        if build.image_id:
            print(f"Build {build.id} made its image, {build.image} {build.image_id[:12]}.")
    held = sum(verdict.holds for verdict in results.verdicts)
    counts = ", ".join(f"{count} {state}" for state, count in results.run_counts.items() if count)
    bounds = f"; {held} of {len(results.verdicts)} bounds hold" if results.verdicts else ""
    print(printable(f"Campaign {results.id} ({results.name}) {results.state}: {counts}{bounds}."))


def shortfalls(results: CampaignResults) -> list[str]:
    """Every reason why the campaign did not pass."""
    troubled = [run for run in results.runs if run.state is not RunState.PASSED and run.message]
    lines = [build.shortfall for build in results.builds if build.shortfall]
    lines += [
        f"Run {run.id} {run.state}:\n{textwrap.indent(run.message or '', '    ')}"
        for run in troubled[:MAX_LISTED_RUNS]
    ]
    if len(troubled) > MAX_LISTED_RUNS:
        lines.append(f"{len(troubled) - MAX_LISTED_RUNS} more runs did not pass.")
    if results.summary_error:
        lines.append(f"There is no summary. {results.summary_error}")
    return lines + [
        f"{verdict.figure} must be {verdict.requirement}, but it is {_text(verdict.actual)}."
        for verdict in results.verdicts
        if not verdict.holds
    ]


def _text(quantity: Quantity | None) -> str:
    return f"{quantity.value:.5g} {quantity.unit} ({quantity.origin})" if quantity else "missing"
