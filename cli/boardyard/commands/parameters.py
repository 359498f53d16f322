# SPDX-License-Identifier: Apache-2.0
"""Arguments and options that several commands take, and short ways to declare others."""

from typing import Annotated, Any

import typer


def flag(name: str, text: str) -> Any:
    return typer.Option(name, help=text)


def option(metavar: str, text: str, *names: str, **settings: Any) -> Any:
    return typer.Option(*names, metavar=metavar, help=text, show_default=False, **settings)


AsJson = Annotated[bool, flag("--json", "Print only JSON on stdout.")]
CampaignName = Annotated[str, typer.Argument(help="An id, or a name for the newest of that name.")]
