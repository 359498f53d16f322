# SPDX-License-Identifier: Apache-2.0
"""Reads a user's register map."""

from pathlib import Path

from boardyard_schemas.problems import BadInputError
from boardyard_schemas.recordings.devices.model import Device
from boardyard_schemas.recordings.devices.shorthand import expand
from boardyard_schemas.recordings.devices.svd import parse_svd
from boardyard_schemas.yaml_files import YamlDocument, decode_text

MAX_BYTES = 32 << 20


def read_device(path: Path, name: str | None = None) -> Device:
    """CMSIS-SVD or our YAML, told apart by what the file holds and not by its name."""
    text = _read_text(path)
    if text.lstrip().startswith("<"):
        return parse_svd(text, str(path), name)
    return expand(YamlDocument(text, str(path)), name)


def _read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        message = f"Cannot read it: {error.strerror}."
        raise BadInputError.at((), message, "Check the path.", str(path)) from error
    if len(content) > MAX_BYTES:
        message = f"It is larger than {MAX_BYTES >> 20} MiB."
        raise BadInputError.at((), message, "Keep only the peripherals that you need.", str(path))
    return decode_text(content)
