# SPDX-License-Identifier: Apache-2.0
"""Whether a lease goes on to another run, so as to share its boards' flash or boot."""

from datetime import timedelta

from sqlalchemy.orm import Session

from boardyard_backend.builds.jobs import unleased_builds
from boardyard_backend.farm.boards import FarmBoard, all_boards, own_cpu
from boardyard_backend.health.checks import queued_checks
from boardyard_backend.reservations.queue import waiting_reservations
from boardyard_backend.runs.attempts import begin_attempt, latest_attempt, open_attempt
from boardyard_backend.runs.boots import same_cell, start_after
from boardyard_backend.scheduling.holds import (
    first_queued,
    hold_group,
    hold_on,
    roles_within,
    waiting_holds,
)
from boardyard_backend.scheduling.matching import suits
from boardyard_backend.scheduling.pool import Pool
from boardyard_backend.scheduling.quiet import Quiet
from boardyard_backend.scheduling.turns import priority_rank, stages_ahead
from boardyard_backend.store.columns import now
from boardyard_backend.store.room import Room
from boardyard_backend.store.tables import AttemptRow, LeaseRow, RunRow, StageRow
from boardyard_schemas.runs import RunState

LONGEST_TURN = timedelta(minutes=2)
"""After this, a campaign gives way to its equals even between the repeats of a cell."""


def next_attempt(session: Session, lease: LeaseRow, after: int, room: Room) -> AttemptRow | None:
    last = latest_attempt(session, lease)
    if last.id != after:  # the answer was lost, and this is the same question
        return None if last.state.ended else last
    if last.state is not RunState.PASSED or room.why_too_full():
        return None
    if not (boards := _boards_to_keep(session, last)):
        return None
    last.run.stage.campaign.served_at = now()  # it has had the boards until this moment
    run = _next_run(session, last.run.stage, boards)
    if run is None or start_after(last, run) == "flash" or _gives_way(session, last, run):
        return None
    if _keeps_the_other_side_waiting(session, last, run, list(boards.values())):
        return None
    attempt = open_attempt(session, run, lease, boards)
    hold_group(session, run, boards)
    begin_attempt(session, attempt, last.software)
    session.flush()
    return attempt


def _boards_to_keep(session: Session, last: AttemptRow) -> dict[str, FarmBoard] | None:
    """By role, unless one is wanted for something that goes before runs."""
    roles = {placement.board: placement.role for placement in last.placements}
    wanted = _asked_for(session)
    kept = {
        board.name: board
        for board in all_boards(session, *roles)
        if board.name in roles.keys() - wanted
        and board.in_service
        and suits(board, last.run.stage.roles[roles[board.name]])
    }
    return {role: kept[name] for name, role in roles.items()} if len(kept) == len(roles) else None


def _asked_for(session: Session) -> set[str]:
    """The boards that people and health checks wait for."""
    reserved = {reservation.board_name for reservation in waiting_reservations(session)}
    return reserved | {check.board_name for check in queued_checks(session)}


def _next_run(session: Session, stage: StageRow, boards: dict[str, FarmBoard]) -> RunRow | None:
    if stage.campaign.paused:
        return None
    held_here = first_queued(session, stage, held_to=hold_on(boards))
    return held_here or first_queued(session, stage, held_to=None)


def _is_mid_turn(last: AttemptRow, run: RunRow) -> bool:
    return same_cell(last, run) and now() - last.lease.created_at < LONGEST_TURN


def _keeps_the_other_side_waiting(
    session: Session, last: AttemptRow, run: RunRow, boards: list[FarmBoard]
) -> bool:
    """Of the two that cannot share a lab host: its own CPU as a board, and what loads that."""
    host = last.lease.host_name
    if (own := own_cpu(session, host)) is None:
        return False
    quiet = Quiet(session, Pool(session))
    if own in (board.name for board in boards):
        asked = _asked_for(session)
        building = any(build.host_name == host for build in unleased_builds(session))
        if building or any(map(quiet.stills, asked)):
            return True
    ours, theirs = priority_rank(run.stage), quiet.rivals_of(run.stage, boards)
    return any(rank < ours or (rank == ours and not _is_mid_turn(last, run)) for rank in theirs)


def _gives_way(session: Session, last: AttemptRow, run: RunRow) -> bool:
    ahead = stages_ahead(session, run.stage)
    if _is_mid_turn(last, run):
        ahead = [stage for stage in ahead if priority_rank(stage) < priority_rank(run.stage)]
    if not ahead:
        return False
    pool = Pool(session)
    held = {placement.board for placement in last.placements}
    nearby = (board for board in pool.free + pool.leased if board.host == last.lease.host_name)
    boards = sorted(nearby, key=lambda board: board.name not in held)
    places = (
        pool.place(stage.experiment, roles_within(stage, held_to), boards)
        for stage in ahead
        for held_to in waiting_holds(session, stage)
    )
    return any(place and place.names & held for place in places)
