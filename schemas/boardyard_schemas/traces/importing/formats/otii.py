# SPDX-License-Identifier: Apache-2.0
"""An Otii project: a zip of one JSON description, and a file of float64 for each channel."""

import zipfile
from datetime import UTC, datetime
from pathlib import Path

from pydantic import AliasPath, BaseModel, ConfigDict, Field, ValidationError

from boardyard_schemas.files.errors import damaged, refusal
from boardyard_schemas.files.packing import Unpacker, unclear_part
from boardyard_schemas.traces.importing.cells.units import find_unit
from boardyard_schemas.traces.importing.formats.signals import (
    Signal,
    fetch_from_file,
    signal_source,
)
from boardyard_schemas.traces.importing.models import MAX_COLUMNS
from boardyard_schemas.traces.importing.source import Source

DESCRIPTION = "_otii.json"
_MAX_DESCRIPTION_BYTES = 16 << 20
_HEADER_BYTES = 4


class _Entry(BaseModel):
    model_config = ConfigDict(alias_generator=lambda name: name.replace("_", "-"))


class _Storage(_Entry):
    data_files: str = Field(alias="data_files")
    samples: int = Field(alias="nbr_of_samples")
    recording_id: int
    sampling_interval: float = Field(gt=0)
    """In microseconds."""
    offset: float = 0


class _Channel(_Entry):
    name: str
    unit: str
    unit_prefix: float = 1
    provider_name: str = ""
    sample_storages: list[dict[str, object]] = []


class _Recording(_Entry):
    id: int
    name: str
    start_time: float | None = Field(None, ge=0, le=4e12)
    """In milliseconds since 1970."""


class _Project(BaseModel):
    channels: list[_Channel] = Field(
        validation_alias=AliasPath("project", "data-storage", "data-source-storages"),
        max_length=MAX_COLUMNS,
    )
    recordings: list[_Recording] = Field(
        validation_alias=AliasPath("project", "data-storage", "recordings")
    )


def open_otii(
    archive: zipfile.ZipFile, unpacker: Unpacker, scratch: Path, part: str | None
) -> Source:
    text = unpacker.member(archive, DESCRIPTION).stream.read(_MAX_DESCRIPTION_BYTES)
    try:
        project = _Project.model_validate_json(text)
        recording = _choose(project.recordings, part)
        stored = [
            (channel, storage)
            for channel in project.channels
            if find_unit(channel.unit)
            for storage in map(_Storage.model_validate, channel.sample_storages)
            if storage.recording_id == recording.id
        ]
    except ValidationError as error:
        raise damaged("Otii project", error.errors()[0]["msg"]) from error
    if len({s.offset for _, s in stored}) > 1 or any(c.unit_prefix != 1 for c, _ in stored):
        raise refusal("Its channels are shifted or scaled.", "Export them from Otii as CSV.")
    several_meters = len({channel.provider_name for channel, _ in stored}) > 1
    signals = []
    for number, (channel, storage) in enumerate(stored):
        if storage.data_files not in archive.namelist():
            raise damaged("Otii project", f"it lacks {storage.data_files}")
        path = unpacker.member(archive, storage.data_files).copy_to(scratch / f"channel-{number}")
        if path.stat().st_size < _HEADER_BYTES + 8 * storage.samples:
            raise damaged("Otii project", f"{channel.name} lacks samples")
        name = f"{channel.provider_name} {channel.name}" if several_meters else channel.name
        rate_hz, fetch = (
            1e6 / storage.sampling_interval,
            fetch_from_file(path, ">f8", _HEADER_BYTES),
        )
        signals.append(Signal(f"{name} ({channel.unit})", rate_hz, storage.samples, fetch))
    source = signal_source("Otii project", signals)
    if recording.start_time:
        source.started_at = datetime.fromtimestamp(recording.start_time / 1000, UTC)
    return source


def _choose(recordings: list[_Recording], part: str | None) -> _Recording:
    wanted = [found for found in recordings if part in (None, found.name, str(found.id))]
    if len(wanted) != 1:
        names = [recording.name for recording in recordings]
        unique = names if len(set(names)) == len(names) else [str(found.id) for found in recordings]
        raise unclear_part("recording", unique, part)
    return wanted[0]
