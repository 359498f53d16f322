# SPDX-License-Identifier: Apache-2.0
"""The `shell` experiment."""

import textwrap
from typing import Annotated

from pydantic import Field

from boardyard_schemas.campaigns.matrix import value_text
from boardyard_workers.experiments import (
    CheckFailedError,
    Experiment,
    InputFile,
    Model,
    RunContext,
)

Command = Annotated[
    str, Field(min_length=1, max_length=32_000, json_schema_extra={"format": "multiline"})
]
Variable = Annotated[str, Field(pattern="^[A-Za-z_][A-Za-z0-9_]*$")]


class ShellParams(Model):
    commands: list[Command] = Field(min_length=1, max_length=200)
    """Run in order, each by its own `sh -e`. The first that fails, fails the run."""
    files: list[InputFile] = Field(default=[], max_length=200)
    """Copied into the commands' folder first, and made executable."""
    env: dict[Variable, str | int | float | bool] = Field(
        default={}, title="Environment", json_schema_extra={"additionalProperties": False}
    )
    """Variables for the commands. Sweep one in the matrix as env.NAME."""


class Shell(Experiment[ShellParams]):
    """Runs your own commands and files on a board.

    They report with the on-board `boardyard` command: phases, metrics and artifacts.
    """

    params = ShellParams

    def run(self, context: RunContext, params: ShellParams) -> None:
        board = context.boards["main"]
        if params.files:
            with context.step("Copy files"):
                files = [context.fetch(file) for file in params.files]
                if len({file.name for file in files}) < len(files):
                    raise CheckFailedError("Two of the files have the same name. Rename one.")
                for file in files:
                    board.put(file, file.name, executable=True)
        env = {name: value_text(value) for name, value in params.env.items()}
        env.setdefault("BOARDYARD_REPEAT", str(context.repeat))
        for command in params.commands:
            with context.step(f"$ {textwrap.shorten(command, 70, placeholder=' …')}"):
                board.execute(f"set -e; {command}", env=env)
