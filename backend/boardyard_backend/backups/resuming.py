# SPDX-License-Identifier: Apache-2.0
"""Makes a snapshot of a running lab fit to start from."""

from collections.abc import Callable
from dataclasses import dataclass

from sqlalchemy import delete, func, select, update
from sqlalchemy.orm import Session

from boardyard_backend.leases.work import close_lease
from boardyard_backend.store.tables import ArtifactRow, AttemptRow, CampaignRow, LeaseRow
from boardyard_backend.store.upkeep_tables import PolicyRow

INTERRUPTED = "The lab was restored from a backup that was made while this was under way."


@dataclass(frozen=True)
class Restored:
    campaigns: int
    interrupted_runs: int
    ended_policy: bool


def prepare_to_resume(
    session: Session, seal: Callable[[int], str], *, has_series: bool
) -> Restored:
    """`seal` stores an open stream as a blob. Boards stay taken until their agent frees them."""
    for artifact in session.scalars(select(ArtifactRow).filter_by(sha256=None)).all():
        artifact.sha256 = seal(artifact.id)
    interrupted = session.scalars(select(AttemptRow).filter_by(finished_at=None)).all()
    for attempt in interrupted:
        attempt.run.earlier_attempts += 1  # it uses up none of the run's retries
    for lease in session.scalars(select(LeaseRow).filter_by(ended_at=None)).all():
        close_lease(session, lease, INTERRUPTED)
    if not has_series:
        captured = update(ArtifactRow).filter_by(kind="trace", importer_id=None)
        session.execute(captured.values(series_from_ns=0))
        session.execute(update(AttemptRow).values(metrics_in_series=False))
    # It would at once remove the old files that someone has restored a backup to get.
    policy = session.scalar(delete(PolicyRow).returning(PolicyRow.id))
    campaigns = session.execute(select(func.count(CampaignRow.id))).scalar_one()
    return Restored(campaigns, len(interrupted), ended_policy=policy is not None)
