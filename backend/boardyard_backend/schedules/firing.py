# SPDX-License-Identifier: Apache-2.0
"""Turns a schedule's times into campaigns, or into the reason why there is none."""

from datetime import datetime, timedelta
from itertools import islice, takewhile

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from boardyard_backend.builds.waits import built_first
from boardyard_backend.campaigns.launch import launch, vet
from boardyard_backend.schedules.alerts import flag
from boardyard_backend.schedules.times import next_time, times_after
from boardyard_backend.store.blobs import BlobStore
from boardyard_backend.store.database import announce
from boardyard_backend.store.schedule_tables import FiringRow, ScheduleRow
from boardyard_backend.store.tables import CampaignRow, RolePlan
from boardyard_schemas.accounts import Role
from boardyard_schemas.campaigns.status import CampaignState
from boardyard_schemas.problems import BadInputError
from boardyard_schemas.schedules import FiringState

MISSED_AFTER = timedelta(minutes=5)
_MOST_COUNTED = 1000


def set_next_time(session: Session, schedule: ScheduleRow, at: datetime) -> None:
    """Never one that has fired, even if the host's clock was set back."""
    last = session.scalar(select(func.max(FiringRow.due_at)).filter_by(schedule_id=schedule.id))
    schedule.next_at = next_time(schedule.rules, max(at, last or at))


def fire_due(session: Session, blobs: BlobStore, schedule: ScheduleRow, at: datetime) -> None:
    """Launches and moves on in the caller's transaction, so that each time fires once."""
    first = schedule.next_at
    if first is None or first > at:
        return

    def due_after(start: datetime) -> list[datetime]:
        times = takewhile(lambda time: time <= at, times_after(schedule.rules, start))
        return list(islice(times, _MOST_COUNTED))

    on_time = max(due_after(max(first - timedelta(seconds=1), at - MISSED_AFTER)), default=None)
    if missed := [time for time in (first, *due_after(first)) if time != on_time]:
        why = f"The lab was down at this time{_and_others(len(missed) - 1)}."
        if on_time is None and schedule.rules.missed == "run-once":
            _fire_unless_busy(session, blobs, schedule, first, at, why)
        else:
            _record(session, schedule, first, at, "skipped", why)
    if on_time:
        _fire_unless_busy(session, blobs, schedule, on_time, at, "")
    schedule.next_at = next_time(schedule.rules, at)


def fire(
    session: Session,
    blobs: BlobStore,
    schedule: ScheduleRow,
    due_at: datetime | None,
    at: datetime,
    note: str,
) -> FiringRow:
    firing = _record(session, schedule, due_at, at, "launched", note)
    try:
        roles = _vet(session, blobs, schedule)
    except BadInputError as error:
        flag(session, firing, "refused", [p.describe() for p in error.problems], at)
    else:
        firing.campaign_id = launch(session, schedule.spec, roles, schedule.owner_id).id
        builds = (f"It builds the image {name} first." for name in built_first(session, roles))
        firing.reason = " ".join([note, *builds]).strip()
    return firing


def _fire_unless_busy(
    session: Session,
    blobs: BlobStore,
    schedule: ScheduleRow,
    due_at: datetime,
    at: datetime,
    note: str,
) -> None:
    unended = CampaignRow.state.in_([state for state in CampaignState if not state.ended])
    earlier = select(FiringRow.campaign_id).filter_by(schedule_id=schedule.id)
    busy = session.scalar(earlier.join(CampaignRow).where(unended).limit(1))
    if busy and schedule.rules.overlap == "skip":
        why = f"{note} Campaign {busy} had not ended.".strip()
        _record(session, schedule, due_at, at, "skipped", why)
    else:
        fire(session, blobs, schedule, due_at, at, note)


def _vet(session: Session, blobs: BlobStore, schedule: ScheduleRow) -> dict[str, RolePlan]:
    owner, fix = schedule.owner, "Schedule the campaign again as someone who may."
    if owner.disabled or owner.role is Role.VIEWER:
        standing = "disabled" if owner.disabled else "only a viewer"
        raise BadInputError.at((), f"Its owner, {owner.name}, is {standing}.", fix)
    if schedule.spec.priority == "high" and owner.role is not Role.ADMIN:
        raise BadInputError.at((), f"Its priority is high, and {owner.name} is no admin.", fix)
    roles = vet(session, blobs, schedule.spec)
    if schedule.rules.image == "newest":
        return roles
    flashed = [role for role, plan in roles.items() if not plan.host_only]
    if roles.keys() != schedule.roles.keys() or not all(schedule.roles[r].image for r in flashed):
        message = "The experiment's roles have changed since its images were pinned."
        raise BadInputError.at((), message, "Schedule the campaign again.")
    return roles | {
        role: roles[role].model_copy(update={"image": schedule.roles[role].image, "recipe": None})
        for role in flashed
    }


def _record(
    session: Session,
    schedule: ScheduleRow,
    due_at: datetime | None,
    at: datetime,
    state: FiringState,
    reason: str,
) -> FiringRow:
    firing = FiringRow(schedule=schedule, due_at=due_at, fired_at=at, state=state, reason=reason)
    session.add(firing)
    session.flush()
    announce(session, "schedules", schedule.id)
    return firing


def _and_others(count: int) -> str:
    if count >= _MOST_COUNTED - 1:
        return f" and at least {_MOST_COUNTED - 1} more"
    return f" and {count} more" if count else ""
