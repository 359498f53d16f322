# SPDX-License-Identifier: Apache-2.0
"""Runs that will be compared stay on the boards that the first of them got."""

from collections.abc import Mapping

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from boardyard_backend.farm.boards import FarmBoard
from boardyard_backend.store.tables import RolePlan, RunRow, StageRow
from boardyard_schemas.runs import RunState


def hold_on(boards: Mapping[str, FarmBoard]) -> str:
    return ",".join(boards[role].name for role in sorted(boards))


def hold_group(session: Session, run: RunRow, boards: Mapping[str, FarmBoard]) -> None:
    if boards and run.board_group is not None and run.held_to is None:
        group = update(RunRow).filter_by(stage_id=run.stage_id, board_group=run.board_group)
        session.execute(group.values(held_to=hold_on(boards)))


def first_queued(session: Session, stage: StageRow, **facts: str | None) -> RunRow | None:
    queued = select(RunRow).filter_by(stage=stage, state=RunState.QUEUED, **facts)
    return session.scalar(queued.order_by(RunRow.id).limit(1))


def roles_within(stage: StageRow, held_to: str | None) -> dict[str, RolePlan]:
    """The stage's roles, each narrowed to its board if there is a hold."""
    if held_to is None:
        return stage.roles
    return {
        role: plan.model_copy(update={"request": plan.request.model_copy(update={"name": name})})
        for (role, plan), name in zip(sorted(stage.roles.items()), held_to.split(","), strict=True)
    }


def waiting_holds(session: Session, stage: StageRow) -> list[str | None]:
    """Those of the stage's queued runs. None comes last, so a board finishes its group first."""
    queued = select(RunRow.held_to).filter_by(stage_id=stage.id, state=RunState.QUEUED)
    holds = list(session.scalars(queued.where(RunRow.held_to.is_not(None)).distinct()))
    return holds + list(session.scalars(queued.filter_by(held_to=None).limit(1)))
