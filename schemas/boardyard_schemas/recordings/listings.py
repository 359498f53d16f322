# SPDX-License-Identifier: Apache-2.0
"""Recordings and devices as the lab lists them, and its signing key. Imports no NumPy."""

from datetime import datetime

from boardyard_schemas.base import Model
from boardyard_schemas.names import Sha256, Title
from boardyard_schemas.recordings.devices.model import Device
from boardyard_schemas.recordings.models import RecordingImportOptions, RecordingSummary
from boardyard_schemas.traces.catalog import TraceRun


class NewRecording(Model):
    blob: Sha256
    """A log, a zip or tar of a Mali folder, or a .rec file, as uploaded to /api/blobs."""
    name: Title
    """The file's name, which the recording takes."""
    options: RecordingImportOptions = RecordingImportOptions()


class RecordingListing(Model):
    id: int
    """An artifact's id."""
    name: str
    summary: RecordingSummary | None
    """Null if the file is damaged."""
    damage: str | None
    """Why a file that a run kept cannot be read."""
    size: int
    run: TraceRun | None
    """Null for an import."""
    source_sha256: str | None
    """The blob that an import was read from."""
    importer: str | None
    """Who imported it."""
    created_at: datetime


class NewDevice(Model):
    blob: Sha256
    """A CMSIS-SVD or YAML file, as uploaded to /api/blobs."""
    name: Title
    """The file's name. The device's own is in the file."""


class DeviceListing(Model):
    name: str
    title: str
    blocks: list[str]
    registers: int
    built_in: bool
    importer: str | None
    """Who added it. Null if it is built in."""

    @classmethod
    def of(cls, device: Device, *, built_in: bool, importer: str | None = None) -> "DeviceListing":
        return cls(
            name=device.name,
            title=device.title,
            blocks=[block.name for block in device.blocks],
            registers=sum(len(block.registers) for block in device.blocks),
            built_in=built_in,
            importer=importer,
        )


class SigningKey(Model):
    """The public half of the lab's Ed25519 key."""

    hex: str
    pem: str


class SignatureRequest(Model):
    blob: Sha256
    """What is to be signed, as uploaded to /api/blobs."""
