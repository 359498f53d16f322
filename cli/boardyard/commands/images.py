# SPDX-License-Identifier: Apache-2.0
"""`boardyard images`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from boardyard.terminal import console, printable, say
from boardyard_lab.errors import LabError
from boardyard_schemas.problems import BadInputError, validated

if TYPE_CHECKING:
    from boardyard_schemas.builds import Build

app = typer.Typer(help="List, build and upload images.", no_args_is_help=True)

PartFile = Annotated[Path | None, typer.Option(exists=True, dir_okay=False)]


@app.command("list")
def list_images() -> None:
    """The lab's images, newest first, and then those that it can build."""
    from rich.table import Table

    from boardyard.connection import api_only, connect
    from boardyard_schemas.builds import Recipe
    from boardyard_schemas.images import Image

    with connect(otherwise=api_only) as client:
        images = client.get("/images", list[Image])
        recipes = client.get("/recipes", list[Recipe])
    table = Table("Name", "Id", "Parts", "Added", "Recordings", box=None)
    for image in images:
        added = f"{image.created_at.astimezone():%Y-%m-%d %H:%M}"
        parts, recordings = ", ".join(image.parts), str(len(image.recordings) or "")
        table.add_row(printable(image.name), image.id[:12], parts, added, recordings)
    console().print(table)
    if recipes:
        table = Table("Can be built", "Is", "Holds", box=None)
        for recipe in recipes:
            table.add_row(recipe.name, recipe.standing, printable(recipe.summary))
        console().print("", table)


@app.command()
def build(
    name: str,
    more: Annotated[list[int] | None, typer.Argument(metavar="[ID]...", hidden=True)] = None,
    recordings_of: Annotated[
        str | None,
        typer.Option(metavar="CAMPAIGN", help="Build in the recordings of its passed runs."),
    ] = None,
    recording: Annotated[
        list[int] | None, typer.Option(metavar="ID...", help="Build in these recordings.")
    ] = None,
) -> None:
    """Build an image from the lab host's firmware sources, with a live log. Prints its id.

    Campaigns name an image that has recordings by that id. Ctrl-C cancels the build.
    """
    from boardyard.builds import follow_build
    from boardyard.campaigns.finding import find_campaign
    from boardyard.connection import connect, whole_lab
    from boardyard_schemas.builds import Build, NewBuild

    if more and not recording:
        fix = "Put recordings' ids after --recording."
        raise BadInputError.at((), f"{more[0]} is one argument too many.", fix)
    new = validated(NewBuild, image=name, recordings=(*(recording or ()), *(more or ())))
    with connect(otherwise=whole_lab) as client:
        if recordings_of is not None:
            new = new.model_copy(update={"recordings_of": find_campaign(client, recordings_of).id})
        started = client.post("/builds", new, Build)
        say(f"Build {started.id} of {name}, on {started.host}.")
        _conclude(follow_build(client, started, cancel_on_interrupt=True))


@app.command()
def log(build_id: Annotated[int, typer.Argument(metavar="BUILD", min=1)]) -> None:
    """Show a build's log, and follow it to its end. Prints the id of its image."""
    from boardyard.builds import follow_build
    from boardyard.connection import api_only, configured_lab, connect
    from boardyard_schemas.builds import Build

    with connect(otherwise=api_only) as client:
        found = client.get(f"/builds/{build_id}", Build)
        if not found.state.ended and configured_lab() is None:
            raise LabError(f"Build {build_id} has not ended, and no lab is running.")
        _conclude(follow_build(client, found, cancel_on_interrupt=False))


@app.command()
def cancel(build_id: Annotated[int, typer.Argument(metavar="BUILD", min=1)]) -> None:
    """Cancel a build, and the campaigns that wait for it."""
    from boardyard.connection import api_only, connect

    with connect(otherwise=api_only) as client:
        client.tell("POST", f"/builds/{build_id}/cancel")


def _conclude(ended: "Build") -> None:
    if ended.image_id is None:
        raise LabError(ended.shortfall or f"Build {ended.id} has not ended.")
    print(ended.image_id)


@app.command()
def upload(
    name: str,
    disk: PartFile = None,
    kernel: PartFile = None,
    initrd: PartFile = None,
    dtb: PartFile = None,
    rootfs: PartFile = None,
    kernel_args: Annotated[str, typer.Option(help="Added to the kernel's command line.")] = "",
    description: str = "",
    firmware: PartFile = None,
) -> None:
    """Add an image: a whole disk, or a kernel with a rootfs or initrd. Prints its id."""
    from boardyard.connection import api_only, connect
    from boardyard.images import describe_image, upload_image

    given = {"disk": disk, "kernel": kernel, "initrd": initrd, "dtb": dtb, "rootfs": rootfs}
    parts = {part: path for part, path in (given | {"firmware": firmware}).items() if path}
    image = describe_image(name, parts, description=description, kernel_args=kernel_args)
    with connect(otherwise=api_only) as client:
        print(upload_image(client, image, parts).id)


@app.command()
def stock() -> None:
    """Build the stock image and add it to the lab, as `up` does. Prints its id."""
    from boardyard.connection import api_only, connect
    from boardyard.images import publish_stock
    from boardyard_lab.images.stock import build_stock_image

    built = build_stock_image(say)
    with connect(otherwise=api_only) as client:
        print(publish_stock(client, built).id)
