# SPDX-License-Identifier: Apache-2.0
"""Shielding a command of your own, under a manifest that the lab signs."""

from collections.abc import Mapping
from typing import ClassVar

from pydantic import Field

from boardyard_workers.experiments import BoardNeeds, Experiment, InputFile, Model, RunContext
from boardyard_workers.experiments.trustshadow.shield import ROLES, Mode, Shield


class ShieldedCommandParams(Model):
    command: str = "echo hello | sha256sum"
    """For BusyBox's shell, which is shielded too. It starts in the working folder."""
    programs: list[str] = Field([])
    """Those of the image that it runs, beside BusyBox's."""
    files: list[InputFile] = Field([])
    """arm64 programs of your own. They are put in the working folder, and may be run."""
    libraries: list[str] = Field([])
    """That are loaded with dlopen."""
    protected: list[str] = Field([])
    """Absolute paths of files and folders to encrypt. Their key lasts as long as the run."""
    mode: Mode = "encrypted"
    """With `shielded`, private memory stays in the clear, in secure RAM."""


class ShieldedCommand(Experiment[ShieldedCommandParams]):
    """Runs a shell command in the secure world, under TrustShadow."""

    params = ShieldedCommandParams
    roles: ClassVar[Mapping[str, BoardNeeds]] = ROLES

    def run(self, context: RunContext, params: ShieldedCommandParams) -> None:
        board = context.boards["main"]
        folder, own = board.execute("pwd").stdout.strip(), []
        for file in map(context.fetch, params.files):
            board.put(file, file.name, executable=True)
            own.append(f"{folder}/{file.name}")
        launcher = Shield(context, own).launcher(
            params.mode,
            ["busybox", *params.programs, *own],
            protected=params.protected,
            libraries=params.libraries,
        )
        with board.phase("command"):
            board.execute(f'{launcher} sh -c "$COMMAND"', env={"COMMAND": params.command})
