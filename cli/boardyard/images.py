# SPDX-License-Identifier: Apache-2.0
"""Uploading images."""

from collections.abc import Mapping
from pathlib import Path

from boardyard_lab.builds import file_sha256
from boardyard_lab.images.stock import BuiltImage
from boardyard_schemas.client import Client
from boardyard_schemas.images import Image, NewImage
from boardyard_schemas.problems import validated

STOCK_DESCRIPTION = "Debian's arm64 kernel, BusyBox and the on-board runner."


def describe_image(name: str, parts: Mapping[str, Path], **details: object) -> NewImage:
    hashes = {part: file_sha256(path) for part, path in parts.items()}
    return validated(NewImage, name=name, parts=hashes, **details)


def upload_image(client: Client, image: NewImage, parts: Mapping[str, Path]) -> Image:
    for path in parts.values():
        client.upload(path)
    return client.post("/images", image, Image)


def publish_stock(client: Client, built: BuiltImage) -> Image:
    """Makes this build the lab's `stock` image, unless the lab has seen it before."""
    new = describe_image(
        "stock",
        built.parts,
        description=STOCK_DESCRIPTION,
        kernel_args=built.kernel_args,
        sources=built.sources,
    )
    for image in client.get("/images", list[Image]):
        hashes = {part: blob.sha256 for part, blob in image.parts.items()}
        if (image.name, hashes, image.kernel_args) == (new.name, new.parts, new.kernel_args):
            return image
    return upload_image(client, new, built.parts)
