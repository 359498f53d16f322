# SPDX-License-Identifier: Apache-2.0
"""The farm at one moment: which boards a stage could have, now or once they are free."""

from collections.abc import Collection, Mapping, Sequence
from functools import cache, partial
from typing import NamedTuple

from sqlalchemy.orm import Session

from boardyard_backend.catalog.experiments import hosts_that_run
from boardyard_backend.farm.boards import FarmBoard, all_boards
from boardyard_backend.scheduling.matching import match_roles
from boardyard_backend.store.tables import RolePlan

Roles = Mapping[str, RolePlan]


class Place(NamedTuple):
    host: str
    boards: dict[str, FarmBoard]

    @property
    def names(self) -> set[str]:
        return {board.name for board in self.boards.values()}


class Pool:
    def __init__(self, session: Session) -> None:
        self.boards = all_boards(session)
        self._vacant = {board.name: board for board in self.boards if board.vacant}
        self.leased = [b for b in self.boards if b.lease_id and b.online and b.in_service]
        self._hosts_that_run = cache(partial(hosts_that_run, session))

    @property
    def free(self) -> list[FarmBoard]:
        return [board for board in self._vacant.values() if board.in_service]

    def hosts(self, experiment: str) -> list[str]:
        """Those that are online."""
        return [host.name for host in self._hosts_that_run(experiment) if host.online]

    def place_now(
        self, experiment: str, roles: Roles, without: Collection[str] = ()
    ) -> Place | None:
        return self.place(experiment, roles, [b for b in self.free if b.name not in without])

    def place_later(
        self, experiment: str, roles: Roles, without: Collection[str] = ()
    ) -> Place | None:
        """With as many free boards as can be, and others that are leased now."""
        boards = [board for board in self.free + self.leased if board.name not in without]
        return self.place(experiment, roles, boards)

    def place(self, experiment: str, roles: Roles, boards: Sequence[FarmBoard]) -> Place | None:
        """Earlier boards are preferred."""
        for host in self.hosts(experiment) if boards else ():
            if matched := match_roles(roles, [board for board in boards if board.host == host]):
                return Place(host, matched)
        return None

    def take(self, place: Place, but: Collection[str] = ()) -> None:
        for name in place.names.difference(but):
            if board := self.take_board(name):
                self.leased.append(board)

    def take_board(self, name: str, *, to_mend: bool = False) -> FarmBoard | None:
        """None unless it is vacant. One that is out of service is given only `to_mend`."""
        board = self._vacant.get(name)
        return self._vacant.pop(name) if board and (board.in_service or to_mend) else None
