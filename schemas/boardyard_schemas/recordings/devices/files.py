# SPDX-License-Identifier: Apache-2.0
"""Reads a user's register map."""

from pathlib import Path

from boardyard_schemas.recordings.devices.model import Device
from boardyard_schemas.recordings.devices.shorthand import expand
from boardyard_schemas.recordings.devices.svd import parse_svd
from boardyard_schemas.text_files import read_text
from boardyard_schemas.yaml_files import YamlDocument

MAX_BYTES = 32 << 20


def read_device(path: Path, name: str | None = None) -> Device:
    """CMSIS-SVD or our YAML, told apart by what the file holds and not by its name."""
    text = read_text(path, MAX_BYTES, "Keep only the peripherals that you need.")
    if text.lstrip().startswith("<"):
        return parse_svd(text, str(path), name)
    return expand(YamlDocument(text, str(path)), name)
