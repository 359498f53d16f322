# SPDX-License-Identifier: Apache-2.0
"""The `boardyard` command. Commands import what they need when they run, so each starts quickly."""

import errno
import io
import sys

import typer

from boardyard.commands import (
    backups,
    boards,
    campaigns,
    exporting,
    images,
    lab,
    manifests,
    recordings,
    reports,
    results,
    schedules,
    segments,
    serve,
    steering,
    sti,
    storage,
    traces,
    users,
)
from boardyard.terminal import complain
from boardyard_lab.errors import LabError
from boardyard_schemas.problems import BadInputError

app = typer.Typer(
    help="Run experiments on a farm of Arm boards.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.add_typer(lab.app)
app.add_typer(campaigns.app)
app.add_typer(results.app)
app.add_typer(exporting.app)
app.add_typer(reports.app, name="report")
app.add_typer(steering.app, name="campaign")
app.add_typer(schedules.app, name="schedule")
app.add_typer(boards.app, name="boards")
app.add_typer(images.app, name="images")
app.add_typer(traces.app, name="trace")
app.add_typer(recordings.app, name="recording")
app.add_typer(sti.app, name="sti")
app.add_typer(manifests.app, name="manifest")
app.add_typer(segments.app, name="segments")
app.add_typer(users.app, name="users")
app.add_typer(users.worker_tokens, name="worker-tokens")
app.add_typer(storage.app)
app.add_typer(backups.app)
app.add_typer(serve.app, name="serve")


def main() -> None:
    """Exits 2 for bad input, and 1 when the lab or a campaign fails."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")  # JSON is UTF-8 in any locale
    try:
        app(prog_name="boardyard")
    except BadInputError as error:
        complain(str(error))
        sys.exit(2)
    except (LabError, OSError) as error:
        complain(_in_words(error))
        sys.exit(1)


def _in_words(error: Exception) -> str:
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        where = f" at {error.filename}" if error.filename else ""
        return f"The disk is full{where}. Make room, and run this again."
    return str(error)
