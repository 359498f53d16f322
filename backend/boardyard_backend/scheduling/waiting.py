# SPDX-License-Identifier: Apache-2.0
"""Why a queued run has not started."""

from collections.abc import Iterable
from functools import cached_property

from sqlalchemy.orm import Session

from boardyard_backend.builds.views import why_waiting
from boardyard_backend.scheduling.holds import roles_within
from boardyard_backend.scheduling.matching import suits
from boardyard_backend.scheduling.pool import Place, Pool
from boardyard_backend.scheduling.quiet import Quiet
from boardyard_backend.store.room import Room
from boardyard_backend.store.tables import RunRow, StageRow
from boardyard_schemas.runs import RunState

_MOST_LISTED = 3


class WaitingReasons:
    """For the runs of one request."""

    def __init__(self, session: Session, room: Room) -> None:
        self._room = room
        self._session = session
        self._known: dict[tuple[int, str | None], str] = {}

    def of(self, run: RunRow) -> str | None:
        if run.state is not RunState.QUEUED:
            return None
        if (key := (run.stage_id, run.held_to)) not in self._known:
            self._known[key] = self._reason(run.stage, run.held_to)
        if run.avoids and not run.held_to:
            return f"It went wrong on {run.avoids}, so it prefers another board. {self._known[key]}"
        return self._known[key]

    @cached_property
    def _pool(self) -> Pool:
        return Pool(self._session)

    @cached_property
    def _quiet(self) -> Quiet:
        return Quiet(self._session, self._pool)

    def _reason(self, stage: StageRow, held_to: str | None) -> str:
        if stage.campaign.paused:
            return "The campaign is paused."
        if too_full := self._room.why_too_full():
            return too_full
        if unbuilt := why_waiting(self._session, stage):
            return unbuilt
        if not (hosts := self._pool.hosts(stage.experiment)):
            return f"No lab host that runs '{stage.experiment}' is online."
        if not stage.roles:
            usual = "A host takes one build, or run without a board, at a time."
            return self._quiet.why_no_load(hosts[0], stage) or usual
        hold = (
            f"It is held to {held_to}, like the runs that it is compared with. " if held_to else ""
        )
        return hold + self._boards_reason(stage, held_to)

    def _boards_reason(self, stage: StageRow, held_to: str | None) -> str:
        pool, roles = self._pool, roles_within(stage, held_to)
        suitable = [b for b in pool.boards if any(suits(b, plan) for plan in roles.values())]
        barred = self._quiet.barred(stage, out_of_turn=True)
        if pool.place_now(stage.experiment, roles, barred):
            return "Boards are free, and it starts unless a run ahead of it needs them."
        if pool.place_later(stage.experiment, roles, barred):
            leased = (board for board in suitable if board.lease_id and board.in_service)
            return f"It waits its turn for {_listed((board.name for board in leased), ', ')}."
        if place := pool.place_later(stage.experiment, roles):
            return self._why_barred(stage, place)
        faults = ((board.name, board.reason) for board in suitable)
        listed = _listed((f"{name}: {fault}" for name, fault in faults if fault), " ")
        return f"No board can take it for now. {listed or 'None in the lab suits it any more.'}"

    def _why_barred(self, stage: StageRow, place: Place) -> str:
        if any(board.is_host for board in place.boards.values()):
            load = _listed(self._quiet.load_on(place.host), ", ")
            return (
                f"It is timed on the CPU of {place.host}, so it waits for what loads that: {load}."
            )
        return self._quiet.why_no_load(place.host, stage) or ""


def _listed(items: Iterable[str], separator: str) -> str:
    listed = list(items)
    rest = f" and {len(listed) - _MOST_LISTED} more" if len(listed) > _MOST_LISTED else ""
    return separator.join(listed[:_MOST_LISTED]) + rest
