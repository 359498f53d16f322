# SPDX-License-Identifier: Apache-2.0
"""The file of commands: one for the shell on each line."""

import re
from pathlib import Path
from typing import NamedTuple

from boardyard_schemas.problems import BadInputError, Problem
from boardyard_schemas.text_files import read_text

_MOST_BYTES = 16 << 20
_MOST_COMMAND_BYTES = 100_000
"""Linux takes no argument of 128 KiB."""


class Command(NamedTuple):
    text: str
    line: int | None = None


def read_commands(path: Path) -> list[Command]:
    """Raises BadInputError. Blank lines and comments are left out."""
    lines = re.split(r"\r\n?|\n", read_text(path, _MOST_BYTES, "Use fewer commands."))
    commands = [
        Command(text, number)
        for number, line in enumerate(lines, 1)
        if (text := line.strip()) and not text.startswith("#")
    ]
    for text, line in commands:
        if "\0" in text:
            fault, fix = "This is not text.", "Save it as UTF-8."
        elif len(text.encode()) > _MOST_COMMAND_BYTES:
            fault, fix = f"This is over {_MOST_COMMAND_BYTES:,} bytes long.", "Put it in a script."
        elif (len(text) - len(text.rstrip("\\"))) % 2:
            fault, fix = "A command cannot go on in the next line.", "Join the lines."
        else:
            continue
        raise BadInputError([Problem(line=line, message=fault, fix=fix)], str(path))
    if not commands:
        raise BadInputError.at((), "It has no commands.", "Write one on each line.", str(path))
    return commands
