# SPDX-License-Identifier: Apache-2.0
"""`boardyard boards`."""

import os
import re
import signal
import socket
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from boardyard.commands import farm
from boardyard.terminal import printable
from boardyard_schemas.problems import BadInputError, suggest

if TYPE_CHECKING:
    from boardyard_lab.images.disk import BootDisk
    from boardyard_lab.inventory import BoardDescription

app = typer.Typer(help="List, check and look after boards.", no_args_is_help=True)
app.add_typer(farm.app)


@app.command()
def check(
    name: Annotated[str | None, typer.Argument(help="Without it, every board.")] = None,
    inventory: Annotated[Path | None, typer.Option(help="In place of BOARDYARD_INVENTORY.")] = None,
    image: Annotated[str | None, typer.Option(help="The image to expect, or to flash.")] = None,
    flash: Annotated[bool, typer.Option("--flash", help="Overwrite the board's disk.")] = False,
    description_only: Annotated[
        bool, typer.Option("--description-only", help="Touch no coordinator and no board.")
    ] = False,
) -> None:
    """Try each step of using a board, and say what to mend. It power-cycles the board."""
    from boardyard.doctor import show_step
    from boardyard.settings import from_environment
    from boardyard.supervision.record import read_record
    from boardyard_lab.checkup import Checkup, check_description
    from boardyard_workers.settings import HostSettings

    settings = from_environment(HostSettings)
    boards = _chosen(inventory or settings.inventory, name)
    if description_only:
        fine = [show_step(board.name, check_description(board)) for board in boards]
        raise typer.Exit(0 if all(fine) else 2)
    if flash and not (name and image):
        fix = "Name the board, and the image with --image."
        raise BadInputError.at(("--flash",), "This overwrites a disk.", fix)
    record = read_record(settings.home)
    coordinator = (record and record.coordinator) or settings.coordinator
    holder = f"{socket.gethostname()}/boardyard-check-{os.getpid()}"
    for number in (signal.SIGTERM, signal.SIGHUP):  # so that the board is switched off and unlocked
        signal.signal(number, signal.default_int_handler)
    fine = []
    for board in boards:
        disk = _disk(image, board, settings.state_dir) if image and not board.is_host else None
        checkup = Checkup(board, coordinator, holder, settings.state_dir, disk, flash)
        with closing(checkup.run()) as results:
            fine += [show_step(board.name, result) for result in results]
    raise typer.Exit(0 if all(fine) else 1)


@app.command()
def inspect(file: Annotated[Path, typer.Argument(exists=True, dir_okay=False)]) -> None:
    """Load a labgrid environment or exporter file, and list what it holds. It runs its imports."""
    from boardyard_lab.labgrid_files.environment import EnvironmentFile
    from boardyard_lab.labgrid_files.exporter import read_groups

    if re.search(rb"^\W*targets\W*:", file.read_bytes(), re.MULTILINE):
        environment = EnvironmentFile(file, place="$LG_PLACE")
        environment.load_classes(*environment.described.values())
        found = {
            f"target {name}": [entry.cls for entry in (*target.resources, *target.drivers)]
            for name, target in environment.described.items()
        }
    else:
        found = {f"group {name}": classes for name, classes in read_groups(file).items()}
    lines = [f"{title}: {', '.join(classes)}" for title, classes in found.items()]
    print(printable("\n".join(lines) or "It holds no targets or groups."))


def _chosen(inventory: Path, name: str | None) -> list["BoardDescription"]:
    from boardyard_lab.inventory import load_inventory

    boards = {board.name: board for board in load_inventory(inventory).boards}
    if name is None:
        return list(boards.values())
    if name not in boards:
        raise BadInputError.at(
            (), f"It has no board '{name}'.", suggest(name, boards), str(inventory)
        )
    return [boards[name]]


def _disk(wanted: str, board: "BoardDescription", state_dir: Path) -> "BootDisk":
    from boardyard.connection import api_only, connect
    from boardyard_schemas.images import Image
    from boardyard_workers.attempts.blob_cache import BlobCache

    with connect(otherwise=api_only) as client:
        images = client.get("/images", list[Image])
        for image in images:  # newest first
            if image.name == wanted or (len(wanted) >= 8 and image.id.startswith(wanted)):
                return BlobCache(client, state_dir).disk(image, board)
    names = {image.name for image in images}
    fix = suggest(wanted, names) if names else "Add it with 'boardyard images'."
    raise BadInputError.at(("--image",), f"The lab has no image '{wanted}'.", fix)
