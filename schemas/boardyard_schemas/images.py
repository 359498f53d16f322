# SPDX-License-Identifier: Apache-2.0
"""Images: content-addressed sets of parts, and the blobs that hold them."""

import re
from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field, ValidationInfo, field_validator

from boardyard_schemas.base import Model
from boardyard_schemas.names import Name, Sha256

MAX_KERNEL_ARGS = 256  # U-Boot refuses a command line of 512, and the lab needs the rest

PartName = Literal["disk", "kernel", "initrd", "dtb", "rootfs", "firmware"]


class Blob(Model):
    sha256: Sha256
    size: int


class NewImage(Model):
    name: Name
    description: str = ""
    parts: dict[PartName, Sha256]
    """Uploaded blobs: a disk, or a kernel with a rootfs or initrd and perhaps a dtb.

    Either may come with boot firmware.
    """
    kernel_args: Annotated[str, Field(max_length=MAX_KERNEL_ARGS)] = ""
    """Added to the kernel's command line. A whole disk has its own."""
    sources: dict[str, str] = {}
    """How it was built: packages, versions, commits."""

    @field_validator("parts")
    @classmethod
    def _bootable(cls, parts: dict[PartName, str]) -> object:
        whole = parts.keys() - {"firmware"} == {"disk"}
        assembled = (
            "disk" not in parts and "kernel" in parts and parts.keys() & {"rootfs", "initrd"}
        )
        if not (whole or assembled):
            raise ValueError(
                "These parts cannot boot. Give a disk alone, or a kernel with a rootfs or initrd."
            )
        return parts

    @field_validator("kernel_args")
    @classmethod
    def _passable(cls, arguments: str, info: ValidationInfo) -> str:
        if re.search(r"[^ -~]|[$\\']", arguments):
            raise ValueError("U-Boot would change these. Use ASCII without $, \\ or '.")
        if arguments and "disk" in info.data.get("parts", {}):
            raise ValueError("A whole disk takes none. Put them in its own boot files.")
        return arguments


class IncludedRecording(Model):
    """One that goes into an image."""

    id: int
    """An artifact's, which clean-up may since have removed."""
    name: str
    sha256: Sha256


class ImageContent(Model):
    """All that is needed to flash an image."""

    id: Sha256
    """The hash of its parts and kernel arguments. It may be stored under several names."""
    name: str
    parts: dict[PartName, Blob]
    kernel_args: str


class Image(ImageContent):
    description: str
    sources: dict[str, str]
    signing_key: str | None
    """The public key that was built into it, in hexadecimal."""
    recordings: tuple[IncludedRecording, ...]
    """An image that has any goes only by its id: its name means one that has none."""
    owner: str
    created_at: datetime
