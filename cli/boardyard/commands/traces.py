# SPDX-License-Identifier: Apache-2.0
"""`boardyard trace`. It needs no server."""

from pathlib import Path
from typing import Annotated

import typer

from boardyard.commands.campaigns import AsJson
from boardyard.terminal import printable
from boardyard_schemas.problems import BadInputError

app = typer.Typer(help="Read power traces.", no_args_is_help=True)


@app.command()
def summarize(
    file: Annotated[Path, typer.Argument(exists=True, dir_okay=False)], as_json: AsJson = False
) -> None:
    """A trace's duration, mean power and energy."""
    from boardyard_schemas import traces

    try:
        with traces.Trace.open(file) as trace:
            summary = traces.summarize(trace)
    except traces.TraceError as error:
        raise BadInputError.at((), f"{error}.", "") from error
    if as_json:
        print(summary.model_dump_json(indent=2))
        return
    print(f"{summary.samples:,} samples over {summary.duration_s:.6g} s ({summary.origin})")
    rows = [(rail.rail, rail.mean_power_w, rail.energy_j) for rail in summary.rails]
    for name, power_w, energy_j in [*rows, ("total", summary.mean_power_w, summary.energy_j)]:
        known = power_w is not None and energy_j is not None
        print(
            printable(
                f"{name}: {power_w:.6g} W, {energy_j:.6g} J" if known else f"{name}: no power"
            )
        )
    for warning in summary.warnings:
        print(printable(f"Warning: {warning}"))
