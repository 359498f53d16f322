# SPDX-License-Identifier: Apache-2.0
"""A bundle back into the report that it was made from."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import from_json

from boardyard_backend.publishing.bundle_archives import (
    EXPORT_AGAIN,
    MAX_LISTING_BYTES,
    BundleArchive,
    open_archive,
    refusal,
    require_within,
)
from boardyard_backend.publishing.bundles import answers_to
from boardyard_backend.publishing.lettering import one_line, shortened
from boardyard_backend.publishing.manifests import FORMAT, MANIFEST, VERSION, Entry, Manifest
from boardyard_schemas.analysis.datasets import Dataset
from boardyard_schemas.analysis.reports import FrozenItem, FrozenReport
from boardyard_schemas.problems import BadInputError, FieldPath, problems_of

MAX_RUNS_BYTES = 256 << 20
_MOST_PROBLEMS = 5
_LONGEST_AUTHOR = 200
_LARGEST_BOOT = 2**31 - 1

_Parsed = TypeVar("_Parsed", bound=BaseModel)


def read_bundle(path: Path) -> FrozenReport:
    """Raises BadInputError unless the bundle is whole, and each of its items has an answer."""
    with open_archive(path) as archive:
        manifest = _manifest(archive)
        paths = [entry.data_path for entry in manifest.items]
        require_within(sum(map(archive.size, paths)), MAX_RUNS_BYTES, "The data of its runs")
        archive.verify([MANIFEST, *paths])
        items = tuple(_item(archive, entry) for entry in manifest.items)
    description = manifest.description.replace("\0", "")  # PostgreSQL's text cannot hold it
    author = shortened(one_line(manifest.author.replace("\0", "")), _LONGEST_AUTHOR)
    report = FrozenReport(name=manifest.name, description=description, author=author, items=items)
    answers_to(report)
    return report


def _manifest(archive: BundleArchive) -> Manifest:
    found = _json(archive.text(MANIFEST, MAX_LISTING_BYTES), MANIFEST)
    if not isinstance(found, dict) or found.get("format") != FORMAT:
        raise refusal("This is not a Boardyard bundle.", "Give the zip of an export.", MANIFEST)
    if isinstance(version := found.get("version"), int) and version > VERSION:
        message = f"This bundle's format is version {version}, and this lab reads up to {VERSION}."
        raise refusal(message, "Upgrade Boardyard.", MANIFEST)
    return _validated(Manifest, found, MANIFEST)


def _item(archive: BundleArchive, entry: Entry) -> FrozenItem:
    place = entry.data_path
    data = _validated(Dataset, _json(archive.text(place, MAX_RUNS_BYTES), place), place)
    for path, message in _faults(data):
        raise BadInputError.at(path, message, EXPORT_AGAIN, place)
    return FrozenItem(name=entry.name, exhibit=entry.exhibit, data=data, frozen_at=entry.frozen_at)


def _json(text: bytes, place: str) -> Any:
    try:
        return from_json(text, allow_inf_nan=False)
    except ValueError as error:
        raise refusal(f"This is not JSON: {error}.", place=place) from error


def _validated(model: type[_Parsed], found: Any, place: str) -> _Parsed:
    try:
        return model.model_validate(found)
    except ValidationError as error:
        raise BadInputError(problems_of(error, model)[:_MOST_PROBLEMS], place) from error


def _faults(data: Dataset) -> Iterator[tuple[FieldPath, str]]:
    """What no lab would have written, and the models let through."""
    counts = Counter(run.id for run in data.runs)
    campaigns = {campaign.id for campaign in data.campaigns}
    for index, run in enumerate(data.runs):
        if counts[run.id] > 1:
            yield ("runs", index, "id"), f"Run {run.id} is there twice."
        if run.campaign_id not in campaigns:
            yield ("runs", index, "campaign_id"), f"There is no campaign {run.campaign_id}."
        if run.boot is not None and not 0 <= run.boot <= _LARGEST_BOOT:
            yield ("runs", index, "boot"), "This is not the id of a boot."
    for run_id, trace in data.traces.items():
        if {len(trace.low), len(trace.mean), len(trace.high)} != {len(trace.time_s)}:
            yield ("traces", str(run_id)), "This trace's lists differ in length."
