# SPDX-License-Identifier: Apache-2.0
"""A recording as the API lists it."""

from pathlib import Path

from boardyard_backend.artifacts.shelves import run_of
from boardyard_backend.context import Backend
from boardyard_backend.store.tables import ArtifactRow, RecordingContents
from boardyard_schemas.problems import BadInputError
from boardyard_schemas.recordings.listings import RecordingListing
from boardyard_schemas.recordings.models import Bank, RecordingSummary


def read_contents(backend: Backend, path: Path, name: str) -> RecordingContents:
    from boardyard_schemas.recordings.inspecting.summary import summarize
    from boardyard_schemas.recordings.reader import Recording

    try:
        recording = Recording.open(path, name)
        return RecordingContents(summary=summarize(recording, backend.recordings.catalog()))
    except BadInputError as error:
        return RecordingContents(damage=str(error))


def recording_listing(backend: Backend, artifact: ArtifactRow) -> RecordingListing:
    assert artifact.contents
    summary = artifact.contents.summary
    return RecordingListing(
        id=artifact.id,
        name=artifact.name,
        summary=summary and _with_todays_devices(backend, summary),
        damage=artifact.contents.damage,
        size=backend.files.size(artifact),
        run=run_of(artifact),
        source_sha256=artifact.source_sha256,
        importer=artifact.importer.name if artifact.importer else None,
        created_at=artifact.created_at,
    )


def _with_todays_devices(backend: Backend, summary: RecordingSummary) -> RecordingSummary:
    catalog = backend.recordings.catalog()

    def is_named(bank: Bank) -> bool:
        device = catalog.get(bank.device) if bank.device else None
        block = bank.name.partition("#")[0]  # a block's second bank is BLOCK#2
        return bool(device and device.block(block))

    banks = [bank.model_copy(update={"named": is_named(bank)}) for bank in summary.banks]
    return summary.model_copy(update={"banks": banks})
