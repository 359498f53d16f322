# SPDX-License-Identifier: Apache-2.0
"""`boardyard backup` and `boardyard restore`."""

from pathlib import Path
from typing import Annotated

import typer

from boardyard.terminal import say
from boardyard_schemas.units import counted

app = typer.Typer()


@app.command()
def backup(
    file: Annotated[Path, typer.Argument(help="The file to write, or - for standard output.")],
    force: Annotated[bool, typer.Option("--force", help="Replace the file.")] = False,
) -> None:
    """Save everything that the lab on this machine holds, even while it runs."""
    from boardyard.settings import from_environment
    from boardyard.storage.backups import explaining_failure, reaching_influxdb, writing_backup
    from boardyard_backend.backups.making import back_up, check_holds_a_lab
    from boardyard_backend.settings import Settings
    from boardyard_schemas.units import bytes_text

    settings = from_environment(Settings)
    check_holds_a_lab(settings)
    with (
        explaining_failure("No backup was made."),
        writing_backup(file, settings, force=force) as target,
        reaching_influxdb(settings) as settings,
    ):
        made = back_up(settings, target)
    for warning in made.warnings:
        say(f"Warning: {warning}")
    size = bytes_text(made.size)
    say(f"Backed up {settings.home}: {size}. The backup holds secrets, so keep it private.")


@app.command()
def restore(
    file: Annotated[Path, typer.Argument(help="A backup, or - for standard input.")],
    replace: Annotated[
        bool, typer.Option("--replace", help="Discard the lab that is here, if there is one.")
    ] = False,
    check: Annotated[
        bool, typer.Option("--check", help="Only check that the backup is whole.")
    ] = False,
) -> None:
    """Make a backup the lab on this machine, which must not be running."""
    from boardyard.settings import from_environment
    from boardyard.storage.backups import explaining_failure, reading_backup
    from boardyard_backend.backups import archive, restoring
    from boardyard_backend.settings import Settings

    settings = from_environment(Settings)
    with explaining_failure("Nothing was restored."), reading_backup(file) as source:
        if check:
            made_at = archive.unpack(source, lambda name, size: None).made_at
            print(f"The backup of {made_at.astimezone():%Y-%m-%d %H:%M} is whole.")
            return
        manifest, restored = restoring.restore(settings, source, replace=replace)
    as_of = f"{manifest.made_at.astimezone():%Y-%m-%d %H:%M}"
    print(f"Restored the lab of {as_of}, with {counted(restored.campaigns, 'campaign')}.")
    if restored.interrupted_runs:
        print(f"{counted(restored.interrupted_runs, 'run')} then under way will run again.")
    if restored.ended_policy:
        print("Its standing clean-up policy is off. Set it again with 'boardyard cleanup'.")
