# SPDX-License-Identifier: Apache-2.0
"""Schedules and firings as the API shows them."""

from datetime import timedelta

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from boardyard_backend.schedules.times import preview
from boardyard_backend.store.schedule_tables import FiringRow, ScheduleRow
from boardyard_backend.store.tables import RolePlan
from boardyard_schemas.schedules import Firing, Schedule, ScheduleDetail


def firing_view(firing: FiringRow) -> Firing:
    return Firing.model_validate(firing, from_attributes=True)


def schedule_view(session: Session, schedule: ScheduleRow) -> Schedule:
    mine = FiringRow.schedule_id == schedule.id
    flags = select(func.count()).where(mine, FiringRow.flagged)
    last_state = select(FiringRow.state).where(mine).order_by(FiringRow.id.desc()).limit(1)
    coming = preview(
        schedule.rules, (schedule.next_at or schedule.created_at) - timedelta(seconds=1)
    )
    flashed = (plan for plan in schedule.roles.values() if not plan.host_only)
    return Schedule(
        id=schedule.id,
        name=schedule.spec.name,
        owner=schedule.owner.name,
        rules=schedule.rules,
        paused=schedule.next_at is None,
        in_words=coming.in_words,
        next_times=coming.next_times if schedule.next_at else (),
        images=tuple(dict.fromkeys(_image(schedule, plan) for plan in flashed)),
        flags=session.execute(flags).scalar_one(),
        last_state=session.scalar(last_state),
    )


def schedule_detail(session: Session, schedule: ScheduleRow) -> ScheduleDetail:
    return ScheduleDetail(**dict(schedule_view(session, schedule)), campaign=schedule.spec)


def _image(schedule: ScheduleRow, plan: RolePlan) -> str:
    if (image := plan.image) is None:
        return f"newest {plan.recipe}"
    asked = plan.request.image or schedule.spec.image or plan.needs.image
    # Not by the name alone, since a virtual Pi is given another image in place of `stock`.
    by_id = asked != image.name and image.id.startswith(asked)
    if not by_id and schedule.rules.image == "newest":
        return f"newest {image.name}"
    return f"{image.name} {image.id[:12]}"
