# SPDX-License-Identifier: Apache-2.0
"""How every `boardyard recording` command is told of a recording and its devices."""

from pathlib import Path
from typing import Annotated, Any

import typer

from boardyard.commands.parameters import option


def source(metavar: str) -> Any:
    text = "A .rec file, a log, or a Mali folder or an archive of one."
    return typer.Argument(exists=True, metavar=metavar, help=text, show_default=False)


Source = Annotated[Path, source("PATH")]
Devices = Annotated[
    list[str] | None,
    option(
        "DEVICE[/BLOCK][@BASE]",
        "What lies where, for an rwmmio or mmiotrace log. DEVICE is a name, or an SVD or YAML "
        "file. Repeatable.",
        "--device",
    ),
]
