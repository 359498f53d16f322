# SPDX-License-Identifier: Apache-2.0
"""`boardyard images`."""

from pathlib import Path
from typing import Annotated

import typer

from boardyard.terminal import console, printable, say
from boardyard_schemas.problems import BadInputError

app = typer.Typer(help="List and upload images.", no_args_is_help=True)

PartFile = Annotated[Path | None, typer.Option(exists=True, dir_okay=False)]


@app.command("list")
def list_images() -> None:
    """The lab's images, newest first."""
    from rich.table import Table

    from boardyard.connection import api_only, connect
    from boardyard_schemas.images import Image

    with connect(otherwise=api_only) as client:
        images = client.get("/images", list[Image])
    table = Table("Name", "Id", "Parts", "Added", box=None)
    for image in images:
        added = f"{image.created_at.astimezone():%Y-%m-%d %H:%M}"
        table.add_row(printable(image.name), image.id[:12], ", ".join(image.parts), added)
    console().print(table)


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
    from pydantic import ValidationError

    from boardyard.connection import api_only, connect
    from boardyard.images import describe_image, upload_image
    from boardyard_schemas.images import NewImage
    from boardyard_schemas.problems import problems_of

    given = {"disk": disk, "kernel": kernel, "initrd": initrd, "dtb": dtb, "rootfs": rootfs}
    parts = {part: path for part, path in (given | {"firmware": firmware}).items() if path}
    try:
        image = describe_image(name, parts, description=description, kernel_args=kernel_args)
    except ValidationError as error:
        raise BadInputError(problems_of(error, NewImage)) from error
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
