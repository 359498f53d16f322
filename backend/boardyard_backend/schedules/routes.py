# SPDX-License-Identifier: Apache-2.0
"""Schedules: make, follow, change and delete."""

from collections.abc import Iterator
from contextlib import contextmanager

from fastapi import APIRouter, HTTPException
from sqlalchemy import select, update
from sqlalchemy.orm import Session

from boardyard_backend.accounts.access import PEOPLE_ONLY, Person, check_owner, check_priority
from boardyard_backend.campaigns.launch import vet
from boardyard_backend.catalog.experiments import experiments_by_name
from boardyard_backend.catalog.images import content_of, newest_image
from boardyard_backend.context import Backend, Reading, TheBackend, require
from boardyard_backend.paging import Limit, Offset, page_of
from boardyard_backend.schedules.firing import fire, set_next_time
from boardyard_backend.schedules.times import check_timing, preview
from boardyard_backend.schedules.views import firing_view, schedule_detail, schedule_view
from boardyard_backend.store.account_tables import TokenRow
from boardyard_backend.store.columns import now
from boardyard_backend.store.database import announce
from boardyard_backend.store.schedule_tables import FiringRow, ScheduleRow
from boardyard_backend.store.tables import RolePlan
from boardyard_schemas.listings import Page
from boardyard_schemas.names import Id
from boardyard_schemas.problems import BadInputError, FieldPath
from boardyard_schemas.schedules import (
    Firing,
    NewSchedule,
    Schedule,
    ScheduleDetail,
    ScheduleRules,
    Timing,
    TimingPreview,
    Watch,
)

router = APIRouter(prefix="/schedules", tags=["schedules"], dependencies=PEOPLE_ONLY)

_WORSE_IF_BETTER = {"lower": "higher", "higher": "lower", None: "either"}


@router.get("")
def list_schedules(session: Reading) -> list[Schedule]:
    """Newest first."""
    schedules = session.scalars(select(ScheduleRow).order_by(ScheduleRow.id.desc())).all()
    return [schedule_view(session, schedule) for schedule in schedules]


@router.post("/preview")
def preview_times(timing: Timing) -> TimingPreview:
    check_timing(timing, now())
    return preview(timing, now())


@router.post("", status_code=201)
def create_schedule(new: NewSchedule, caller: Person, backend: TheBackend) -> ScheduleDetail:
    spec = new.campaign
    check_timing(new.rules, now(), ("rules",))
    check_priority(caller, spec, ("campaign",))
    with backend.database.reading() as session:
        try:
            roles = vet(session, backend.blobs, spec)
        except BadInputError as error:
            within = [p.model_copy(update={"path": ("campaign", *p.path)}) for p in error.problems]
            raise BadInputError(within) from error
    with backend.database.writing() as session:
        rules = _with_directions(session, spec.experiment, new.rules)
        roles = _with_images(session, roles, rules, ("rules", "image"))
        schedule = ScheduleRow(owner_id=caller.user_id, spec=spec, roles=roles, rules=rules)
        session.add(schedule)
        session.flush()
        set_next_time(session, schedule, now())
        announce(session, "schedules", schedule.id)
        return schedule_detail(session, schedule)


@router.get("/{schedule_id}")
def get_schedule(schedule_id: Id, session: Reading) -> ScheduleDetail:
    return schedule_detail(session, require(session, ScheduleRow, schedule_id))


@router.put("/{schedule_id}/rules", status_code=204)
def change_schedule(
    schedule_id: Id, rules: ScheduleRules, caller: Person, backend: TheBackend
) -> None:
    check_timing(rules, now())
    with _changing(backend, caller, schedule_id) as (session, schedule):
        retimed = (rules.cron, rules.zone) != (schedule.rules.cron, schedule.rules.zone)
        schedule.rules = _with_directions(session, schedule.spec.experiment, rules)
        schedule.roles = _with_images(session, schedule.roles, rules, ("image",))
        if retimed and schedule.next_at:
            set_next_time(session, schedule, now())


@router.delete("/{schedule_id}", status_code=204)
def delete_schedule(schedule_id: Id, caller: Person, backend: TheBackend) -> None:
    """Its campaigns stay."""
    with _changing(backend, caller, schedule_id) as (session, schedule):
        session.delete(schedule)


@router.post("/{schedule_id}/pause", status_code=204)
def pause_schedule(schedule_id: Id, caller: Person, backend: TheBackend) -> None:
    with _changing(backend, caller, schedule_id) as (_, schedule):
        schedule.next_at = None


@router.post("/{schedule_id}/resume", status_code=204)
def resume_schedule(schedule_id: Id, caller: Person, backend: TheBackend) -> None:
    """Times that passed during the pause are not made up for."""
    with _changing(backend, caller, schedule_id) as (session, schedule):
        if schedule.next_at is None:
            set_next_time(session, schedule, now())


@router.post("/{schedule_id}/fire", status_code=201)
def fire_schedule(schedule_id: Id, caller: Person, backend: TheBackend) -> Firing:
    """Even if it is paused, or an earlier campaign has not ended."""
    with _changing(backend, caller, schedule_id) as (session, schedule):
        note = f"Fired by {caller.user.name}."
        return firing_view(fire(session, backend.blobs, schedule, None, now(), note))


@router.post("/{schedule_id}/clear-flags", status_code=204)
def clear_flags(schedule_id: Id, caller: Person, backend: TheBackend) -> None:
    """Says that they have been seen. What regressed still stays out of the medians."""
    with _changing(backend, caller, schedule_id) as (session, _):
        flagged = update(FiringRow).filter_by(schedule_id=schedule_id, flagged=True)
        session.execute(flagged.values(flagged=False))


@router.get("/{schedule_id}/firings")
def list_firings(
    schedule_id: Id, session: Reading, offset: Offset = 0, limit: Limit = 50
) -> Page[Firing]:
    """Newest first."""
    require(session, ScheduleRow, schedule_id)
    newest_first = (
        select(FiringRow).filter_by(schedule_id=schedule_id).order_by(FiringRow.id.desc())
    )
    firings, total = page_of(session, newest_first, offset, limit)
    return Page(items=tuple(map(firing_view, firings)), total=total)


@router.post("/{schedule_id}/firings/{firing_id}/accept", status_code=204)
def accept_level(schedule_id: Id, firing_id: Id, caller: Person, backend: TheBackend) -> None:
    """The history of each figure that regressed starts again from this firing."""
    with _changing(backend, caller, schedule_id) as (session, _):
        firing = session.scalar(select(FiringRow).filter_by(id=firing_id, schedule_id=schedule_id))
        if firing is None:
            raise HTTPException(404, f"Schedule {schedule_id} has no firing {firing_id}.")
        if firing.state != "regressed":
            raise HTTPException(409, "Only a firing that regressed has a new level to accept.")
        firing.state, firing.flagged = "accepted", False


@contextmanager
def _changing(
    backend: Backend, caller: TokenRow, schedule_id: int
) -> Iterator[tuple[Session, ScheduleRow]]:
    with backend.database.writing() as session:
        schedule = require(session, ScheduleRow, schedule_id)
        check_owner(caller, schedule.owner_id)
        yield session, schedule
        announce(session, "schedules", schedule_id)


def _with_images(
    session: Session, roles: dict[str, RolePlan], rules: ScheduleRules, place: FieldPath
) -> dict[str, RolePlan]:
    """An image that the lab builds is pinned as it is now, once there is one."""

    def with_image(plan: RolePlan) -> RolePlan:
        if plan.image or not plan.recipe:
            return plan
        if newest := newest_image(session, plan.recipe):
            return plan.model_copy(update={"image": content_of(newest)})
        if rules.image == "pinned":
            message = f"'{plan.recipe}' has not been built, so there is nothing to pin."
            raise BadInputError.at(place, message, "Build it first, or follow the newest.")
        return plan

    return {role: with_image(plan) for role, plan in roles.items()}


def _with_directions(session: Session, experiment: str, rules: ScheduleRules) -> ScheduleRules:
    info = experiments_by_name(session).get(experiment)

    def directed(watch: Watch) -> Watch:
        metric = info.metrics.get(watch.figure.partition("[")[0]) if info else None
        worse = watch.worse or _WORSE_IF_BETTER[metric.better if metric else None]
        return watch.model_copy(update={"worse": worse})

    return rules.model_copy(update={"watch": tuple(map(directed, rules.watch))})
