# SPDX-License-Identifier: Apache-2.0
"""Which recordings go into an image."""

from collections.abc import Sequence

from sqlalchemy.orm import Session

from boardyard_backend.context import Backend, require
from boardyard_backend.recordings.lookup import recording_row
from boardyard_backend.recordings.of_campaigns import replayable_recordings
from boardyard_backend.store.tables import ArtifactRow, CampaignRow
from boardyard_schemas.builds import MAX_RECORDINGS, NewBuild
from boardyard_schemas.images import IncludedRecording
from boardyard_schemas.problems import BadInputError
from boardyard_schemas.recordings.soundness import refuse_to_build_in


def choose_recordings(backend: Backend, new: NewBuild) -> tuple[IncludedRecording, ...]:
    """Raises BadInputError unless all of them are sound and bear the lab's signature."""
    with backend.database.reading() as session:
        rows = [recording_row(session, each) for each in new.recordings]
        rows += _of_campaign(session, new.recordings_of) if new.recordings_of else ()
        newest = {row.name: row for row in sorted(rows, key=lambda row: row.id)}
        chosen = tuple(
            IncludedRecording(id=row.id, name=name, sha256=row.sha256 or "")
            for name, row in sorted(newest.items())
        )
    if len(chosen) > MAX_RECORDINGS:
        message = f"These are {len(chosen):,} recordings, and an image takes {MAX_RECORDINGS:,}."
        raise BadInputError.at((), message, "Choose fewer.")
    for recording in chosen:
        _vet(backend, recording)
    return chosen


def check_stored(backend: Backend, recordings: Sequence[IncludedRecording]) -> None:
    """It also keeps clean-up off them until the build's row does."""
    for recording in recordings:
        if backend.blobs.find(recording.sha256) is None:
            message = f"The file of {recording.name} is no longer in the lab."
            raise BadInputError.at((), message, "Record it again.")


def _of_campaign(session: Session, campaign_id: int) -> list[ArtifactRow]:
    require(session, CampaignRow, campaign_id)
    if rows := replayable_recordings(session, campaign_id):
        return rows
    message = f"No passed run of campaign {campaign_id} has a recording that can be replayed."
    raise BadInputError.at(("recordings_of",), message, "Choose another campaign.")


def _vet(backend: Backend, recording: IncludedRecording) -> None:
    from boardyard_schemas.recordings.inspecting.inspector import Inspector
    from boardyard_schemas.recordings.reader import Recording

    check_stored(backend, [recording])
    try:
        opened = Recording.open(backend.blobs.path(recording.sha256), recording.name)
        inspector = Inspector(opened, backend.recordings.catalog())
        refuse_to_build_in(inspector.verdict([backend.signing_key.public().hex]), recording.name)
    except BadInputError as error:
        [first, *_] = error.problems
        message = f"Recording {recording.id}, {recording.name}: {first.message}"
        raise BadInputError([first.model_copy(update={"message": message})]) from error
