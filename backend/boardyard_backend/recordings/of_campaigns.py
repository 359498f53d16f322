# SPDX-License-Identifier: Apache-2.0
"""What a record campaign has yielded."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from boardyard_backend.store.tables import ArtifactRow, AttemptRow, RunRow, StageRow
from boardyard_schemas.runs import RunState


def replayable_recordings(session: Session, campaign_id: int) -> list[ArtifactRow]:
    """Those of its passed runs that are not excluded, less logs, and the newest of each name."""
    kept = (
        select(ArtifactRow)
        .join(AttemptRow, ArtifactRow.attempt)
        .join(RunRow, AttemptRow.run)
        .join(StageRow, RunRow.stage)
        .where(StageRow.campaign_id == campaign_id, ArtifactRow.kind == "recording")
        .where(AttemptRow.state == RunState.PASSED, ~RunRow.exclusion.has())
    )
    rows = session.scalars(kept.order_by(ArtifactRow.id))
    return list({row.name: row for row in rows if system_of(row) not in (None, "log")}.values())


def system_of(recording: ArtifactRow) -> str | None:
    """None if it is damaged."""
    summary = recording.contents.summary if recording.contents else None
    return summary.system if summary else None
