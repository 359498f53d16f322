# SPDX-License-Identifier: Apache-2.0
"""A lab host's own CPU is a board only while nothing else loads it, so the two take turns.

The load is builds, runs without a board, and virtual boards.
"""

from collections import defaultdict
from functools import cached_property

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from boardyard_backend.farm.boards import FarmBoard, stilled_text
from boardyard_backend.scheduling.holds import roles_within, waiting_holds
from boardyard_backend.scheduling.matching import suits
from boardyard_backend.scheduling.pool import Place, Pool
from boardyard_backend.scheduling.turns import priority_rank, waiting_stages
from boardyard_backend.store.tables import LeaseRow, SeatRow, StageRow

_OPEN = LeaseRow.settled.is_(False)


class Quiet:
    """At one moment. Tell it of each lease that is opened after that."""

    def __init__(self, session: Session, pool: Pool) -> None:
        self._session = session
        self._pool = pool
        self._own = {board.host: board for board in pool.boards if board.is_host}
        self._timing = {host for host, board in self._own.items() if board.lease_id}
        self._load: dict[str, list[str]] = defaultdict(list)
        for board in pool.boards:
            if board.virtual and board.lease_id:
                self._load[board.host].append(board.name)
        boardless = select(LeaseRow.host_name, LeaseRow.purpose).where(_OPEN, ~LeaseRow.seats.any())
        for host, purpose in session.execute(boardless) if self._own else ():
            self._load[host].append("a build" if purpose == "build" else "a run without a board")
        self._owed: dict[str, bool] = {}

    def note_lease(self, host: str, boards: list[FarmBoard]) -> None:
        if any(board.is_host for board in boards):
            self._timing.add(host)
        elif not boards or any(board.virtual for board in boards):
            self._load[host].append("work that has just begun")

    def stills(self, board: str) -> bool:
        """Whether it is a virtual board whose host's own CPU is leased."""
        return any(
            b.name == board and b.virtual and b.host in self._timing for b in self._pool.boards
        )

    def load_on(self, host: str) -> list[str]:
        """In words."""
        return self._load[host]

    def why_no_load(self, host: str, stage: StageRow | None = None) -> str | None:
        """Why the stage's next run, or else a build, may not load the host now."""
        if host in self._timing:
            return stilled_text(host, self._own[host].name)
        if (theirs := self._wanted_by.get(host)) is None:
            return None
        ours = priority_rank(stage) if stage else None
        outranked = ours is not None and theirs < ours
        if outranked or (ours in (None, theirs) and self._is_owed(host)):
            own = f"its own CPU, the board {self._own[host].name}"
            return f"Nothing new may load {host} until a run has had its turn on {own}."
        return None

    def barred(self, stage: StageRow, *, out_of_turn: bool) -> set[str]:
        """The boards that the stage may not have now, though they be free."""
        spared = {host for host in self._own if self.why_no_load(host, stage)}
        names = (
            {b.name for b in self._pool.boards if b.virtual and b.host in spared}
            if spared
            else set()
        )
        if _may_take_host(stage):
            for host, board in self._own.items():
                if self._load[host] or not (out_of_turn or self._is_owed(host)):
                    names.add(board.name)
        return names

    @property
    def could_go_out_of_turn(self) -> bool:
        """Whether a host's own CPU is free, and the load has not taken the turn that was its."""
        unloaded = any(b.is_host and not self._load[b.host] for b in self._pool.free)
        return unloaded and bool(self._takers)

    def rivals_of(self, stage: StageRow, boards: list[FarmBoard]) -> list[int]:
        """The priority ranks of the runs that cannot start while the stage keeps these boards."""
        host = boards[0].host
        if any(board.is_host for board in boards):
            others = (other for other in waiting_stages(self._session) if other is not stage)
            return [priority_rank(other) for other in others if self._would_load(other, host)]
        wanted = any(board.virtual for board in boards) and host in self._wanted_by
        return [self._wanted_by[host]] if wanted else []

    def _would_load(self, stage: StageRow, host: str) -> bool:
        virtual = [b for b in self._pool.free if b.virtual and b.host == host]
        plans = stage.roles.values()
        return host in self._pool.hosts(stage.experiment) and (
            not plans or any(suits(board, plan) for board in virtual for plan in plans)
        )

    @cached_property
    def _takers(self) -> list[StageRow]:
        stages = waiting_stages(self._session) if self._own else []
        return [stage for stage in stages if _may_take_host(stage)]

    @cached_property
    def _wanted_by(self) -> dict[str, int]:
        """For each host, the best rank of the runs for which only its own CPU will do."""
        pool, own = self._pool, {board.name for board in self._own.values()}
        wanted: dict[str, int] = {}
        for stage in sorted(self._takers, key=priority_rank):
            for held_to in waiting_holds(self._session, stage):
                needs = stage.experiment, roles_within(stage, held_to)
                place = None if pool.place_later(*needs, own) else pool.place_later(*needs)
                if place and not self._awaits_a_person(place):
                    wanted.setdefault(place.host, priority_rank(stage))
        return wanted

    def _awaits_a_person(self, place: Place) -> bool:
        """That may last for hours, in which the other boards should not stand idle."""
        virtual = (b for b in self._pool.boards if b.virtual and b.host == place.host)
        leases = [b.lease_id for b in (*virtual, *place.boards.values()) if b.lease_id]
        people = select(LeaseRow.id).filter_by(purpose="person").where(LeaseRow.id.in_(leases))
        return self._session.scalar(people.limit(1)) is not None

    def _is_owed(self, host: str) -> bool:
        """Whether the load has had a turn since the host's own CPU last had one."""
        if host not in self._owed:
            virtual = [b.name for b in self._pool.boards if b.virtual and b.host == host]
            last = select(func.max(SeatRow.lease_id)).filter_by(board_name=self._own[host].name)
            since = self._session.scalar(last)
            loads = ~LeaseRow.seats.any() | LeaseRow.seats.any(SeatRow.board_name.in_(virtual))
            later = (
                select(LeaseRow.id)
                .filter_by(host_name=host)
                .where(LeaseRow.id > (since or 0), loads)
            )
            self._owed[host] = since is None or self._session.scalar(later.limit(1)) is not None
        return self._owed[host]


def _may_take_host(stage: StageRow) -> bool:
    return any(plan.needs.host for plan in stage.roles.values())
