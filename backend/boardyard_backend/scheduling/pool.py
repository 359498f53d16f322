# SPDX-License-Identifier: Apache-2.0
"""The farm at one moment: which boards a stage could have, now or once they are free."""

from collections.abc import Mapping, Sequence
from functools import cache, partial
from typing import NamedTuple

from sqlalchemy.orm import Session

from boardyard_backend.catalog.experiments import hosts_that_run
from boardyard_backend.farm.boards import all_boards, board_state, is_online
from boardyard_backend.scheduling.matching import match_roles
from boardyard_backend.store.tables import BoardRow, RolePlan
from boardyard_schemas.farm import BoardState

Roles = Mapping[str, RolePlan]


class Place(NamedTuple):
    host: str
    boards: dict[str, BoardRow]


class Pool:
    def __init__(self, session: Session) -> None:
        self.boards = all_boards(session)
        self.leased = [board for board in self.boards if board.lease and is_online(board)]
        unleased = (board for board in self.boards if not board.lease)
        self.free = [board for board in unleased if board_state(board)[0] is BoardState.IDLE]
        self._hosts_that_run = cache(partial(hosts_that_run, session))

    def hosts(self, experiment: str) -> list[str]:
        """Those that are online."""
        return [host.name for host in self._hosts_that_run(experiment) if host.online]

    def place_now(self, experiment: str, roles: Roles) -> Place | None:
        return self._place(experiment, roles, self.free)

    def place_later(self, experiment: str, roles: Roles) -> Place | None:
        """With as many free boards as can be, and others that are leased now."""
        return self._place(experiment, roles, self.free + self.leased)

    def take(self, place: Place) -> None:
        taken = set(place.boards.values())
        self.free = [board for board in self.free if board not in taken]

    def _place(self, experiment: str, roles: Roles, boards: Sequence[BoardRow]) -> Place | None:
        for host in self.hosts(experiment) if boards else ():
            if matched := match_roles(roles, [b for b in boards if b.host_name == host]):
                return Place(host, matched)
        return None
