# SPDX-License-Identifier: Apache-2.0
"""What `--device` takes: DEVICE[/BLOCK][@BASE], where DEVICE is a name or a register map's file."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from boardyard_schemas.problems import BadInputError, validated
from boardyard_schemas.recordings.devices.catalog import Catalog
from boardyard_schemas.recordings.devices.model import Device
from boardyard_schemas.recordings.models import RecordingImportOptions

_OF_A_FILE = re.compile(
    r"(?P<path>.+\.(?:svd|xml|ya?ml))(?P<rest>(?:/[^/@]+)?(?:@[^/@]+)?)", re.IGNORECASE | re.DOTALL
)


@dataclass(frozen=True)
class ChosenDevices:
    files: dict[Path, Device]
    catalog: Catalog
    options: RecordingImportOptions


def choose_devices(given: Iterable[str | Path]) -> ChosenDevices:
    files: dict[Path, Device] = {}
    placements = []
    for text in map(str, given):
        if match := _OF_A_FILE.fullmatch(text):
            path = Path(match["path"]).expanduser()
            if path not in files:
                files[path] = _read(path, files)
            text = files[path].name + match["rest"]
        placements.append(text)
    extra = {device.name: device for device in files.values()}
    return ChosenDevices(
        files, Catalog(extra.values()), validated(RecordingImportOptions, devices=placements)
    )


def _read(path: Path, earlier: dict[Path, Device]) -> Device:
    from boardyard_schemas.recordings.devices.files import read_device

    if not path.is_file():
        raise BadInputError.at((), "There is no such file.", "Check its path.", str(path))
    device = read_device(path)
    for other_path, other in earlier.items():
        if other.name == device.name and other != device:
            message = f"{other_path} describes a device named {device.name} too."
            raise BadInputError.at((), message, "Rename one of the devices.", str(path))
    return device
