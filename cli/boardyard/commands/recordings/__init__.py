# SPDX-License-Identifier: Apache-2.0
"""`boardyard recording`. Only `upload`, and the coverage of a campaign, need a lab."""

import typer

from boardyard.commands.recordings import reading, writing

app = typer.Typer(
    help="Read, check and compare recordings of a driver's dealings with its device.",
    no_args_is_help=True,
)
app.add_typer(reading.app)
app.add_typer(writing.app)
