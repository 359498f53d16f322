# SPDX-License-Identifier: Apache-2.0
"""Has a lab import a recording, with the register maps that it needs."""

import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from boardyard.recordings.devices import ChosenDevices
from boardyard.results.link import PATIENCE_S
from boardyard.terminal import name_in_lab, say
from boardyard_schemas.client import Client, RefusedError
from boardyard_schemas.files.errors import naming
from boardyard_schemas.problems import BadInputError
from boardyard_schemas.recordings.devices.model import Device
from boardyard_schemas.recordings.importing.mali_memory import MEMORY, RANGES, TABLES
from boardyard_schemas.recordings.importing.opening import MALI_LOG
from boardyard_schemas.recordings.listings import (
    DeviceListing,
    NewDevice,
    NewRecording,
    RecordingListing,
)
from boardyard_schemas.traces.importing.models import ImportLimits


@contextmanager
def as_one_file(path: Path) -> Iterator[Path]:
    """A folder becomes a zip of the recording's own files: nothing else in it leaves."""
    if not path.is_dir():
        yield path
        return
    if not (path / MALI_LOG).is_file():
        message = f"This folder has no {MALI_LOG}."
        raise BadInputError.at((), message, "Give a Mali recording's folder, or a file.", str(path))
    with TemporaryDirectory() as folder:
        packed = Path(folder, "recording.zip")
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
            for name in (MALI_LOG, MEMORY, TABLES, RANGES):
                if (path / name).is_file():
                    archive.write(path / name, name)
        yield packed


def upload_recording(
    client: Client, path: Path, file: Path, devices: ChosenDevices
) -> RecordingListing:
    """`file` is `path` as one file."""
    limit = client.get("/imports/limits", ImportLimits).upload_bytes
    if file.stat().st_size > limit:
        message = f"It is larger than the lab's limit of {limit:,} bytes."
        raise BadInputError.at((), message, "Compress it with gzip.", str(path))
    for device_file, device in devices.files.items():
        _add_device(client, device_file, device)
    name = name_in_lab(path, "recording")
    new = NewRecording(blob=client.upload(file).sha256, name=name, options=devices.options)
    with naming(str(path)):
        return client.post("/recordings", new, RecordingListing, timeout_s=PATIENCE_S)


def _add_device(client: Client, file: Path, device: Device) -> None:
    with suppress(RefusedError):
        if client.get(f"/devices/{device.name}", Device) == device:
            return
    new = NewDevice(blob=client.upload(file).sha256, name=name_in_lab(file, "device"))
    with naming(str(file)):
        say(f"Gave the lab the device {client.post('/devices', new, DeviceListing).name}.")
