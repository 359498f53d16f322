# SPDX-License-Identifier: Apache-2.0
"""`boardyard results`, `compare` and `exclude`."""

from typing import Annotated

import typer

from boardyard.commands.exhibit_flags import Campaigns, ExhibitFlags, with_exhibit_flags
from boardyard.commands.parameters import AsJson
from boardyard.terminal import say
from boardyard_schemas.problems import BadInputError

app = typer.Typer()

RunId = Annotated[int, typer.Argument(metavar="RUN", min=1, max=2**31 - 1, help="A run's id.")]


@app.command()
@with_exhibit_flags
def results(flags: ExhibitFlags, campaigns: Campaigns, as_json: AsJson = False) -> None:
    """Print a table of one or more campaigns, with n and an interval in every cell."""
    from boardyard.results.arguments import Request, results_of, the_lab

    request = Request(flags)
    with the_lab() as lab:
        found = results_of(lab, campaigns)
        display = request.of(found, otherwise="metrics")
        names = found.defaults() if flags == ExhibitFlags() and not as_json else []
    print(display.answer.model_dump_json(indent=2) if as_json else display)
    if others := [name for name in names if name != display.name]:
        say(f"\nFor --name, there {'is' if len(others) == 1 else 'are'} also: {', '.join(others)}.")


@app.command()
def compare(first: RunId, second: RunId, as_json: AsJson = False) -> None:
    """Show what differs between two runs, and their metrics side by side."""
    from boardyard.results.arguments import the_lab

    with the_lab() as lab:
        comparison = lab.compare(first, second)
    print(comparison.model_dump_json(indent=2) if as_json else comparison)


@app.command()
def exclude(
    run: RunId,
    reason: Annotated[str | None, typer.Option(help="Why. Exports list it.")] = None,
    undo: Annotated[bool, typer.Option("--undo", help="Let the run count again.")] = False,
) -> None:
    """Leave a run out of everyone's tables and figures. Reports change only when refreshed."""
    from boardyard.results.arguments import the_lab

    if undo == (reason is not None):
        message = "--undo takes none." if undo else "An exclusion needs a reason."
        raise BadInputError.at(("--reason",), message, "Remove it." if undo else "Give one.")
    with the_lab() as lab:
        if reason is None:
            lab.include(run)
        else:
            lab.exclude(run, reason)
    print(f"Run {run} is {'no longer ' if undo else ''}excluded.")
