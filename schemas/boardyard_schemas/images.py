# SPDX-License-Identifier: Apache-2.0
"""Images: content-addressed sets of parts, and the blobs that hold them."""

from datetime import datetime
from typing import Literal

from pydantic import field_validator

from boardyard_schemas.base import Model
from boardyard_schemas.names import Name, Sha256

PartName = Literal["disk", "kernel", "initrd", "dtb", "rootfs"]


class Blob(Model):
    sha256: Sha256
    size: int


class NewImage(Model):
    name: Name
    description: str = ""
    parts: dict[PartName, Sha256]
    """Uploaded blobs: a disk alone, or a kernel with a rootfs or initrd and perhaps a dtb."""
    sources: dict[str, str] = {}
    """How it was built: packages, versions, commits."""

    @field_validator("parts")
    @classmethod
    def _bootable(cls, parts: dict[PartName, str]) -> object:
        whole = parts.keys() == {"disk"}
        assembled = (
            "disk" not in parts and "kernel" in parts and parts.keys() & {"rootfs", "initrd"}
        )
        if not (whole or assembled):
            raise ValueError(
                "These parts cannot boot. Give a disk alone, or a kernel with a rootfs or initrd."
            )
        return parts


class Image(Model):
    id: Sha256
    """The hash of its parts. One set of parts may be stored under several names."""
    name: str
    description: str
    parts: dict[PartName, Blob]
    sources: dict[str, str]
    owner: str
    created_at: datetime
