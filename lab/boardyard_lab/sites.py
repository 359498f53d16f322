# SPDX-License-Identifier: Apache-2.0
"""Which place on which coordinator stands for each board, and how it is doing."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Literal

from boardyard_lab.errors import LabError, cleaning_up
from boardyard_lab.inventory import BoardDescription
from boardyard_lab.labgrid_files.environment import load_target
from boardyard_lab.places import Coordinator, PlaceStatus
from boardyard_schemas.problems import BadInputError, suggest


@dataclass(frozen=True)
class Site:
    coordinator: str
    place: str
    kind: Literal["virtual", "foreign", "lock"]
    """A foreign place is only ever locked and unlocked. A lock is ours, and has no resources."""

    def fault(self, places: dict[str, PlaceStatus]) -> str | None:
        """What keeps the board from being used, given its coordinator's places."""
        if self.place not in places:
            fix = "Check that the lab agent of its host is running."
            if self.kind == "foreign":
                fix = suggest(self.place, places) if places else "Create it with labgrid-client."
            return f"The coordinator at {self.coordinator} has no place {self.place}. {fix}"
        if self.kind != "lock" and not places[self.place].available:
            return "No labgrid exporter offers this board."
        return None


@dataclass(frozen=True)
class BoardStatus:
    known: bool
    """Whether its place was seen. If not, nobody can say who holds it."""
    locked_by: str | None
    fault: str | None


def site_of(board: BoardDescription, labs_coordinator: str) -> Site:
    """Raises LabError if the board's environment file cannot be loaded."""
    if board.virtual:
        return Site(labs_coordinator, board.name, "virtual")
    if board.is_host:
        return Site(labs_coordinator, board.name, "lock")
    place, coordinator = board.place, board.coordinator
    if board.environment:
        try:
            target = load_target(board)
        except BadInputError as error:
            raise LabError(str(error)) from error
        place = next(iter(target.places), place)
        coordinator = coordinator or target.environment.coordinator
    if place is None:
        return Site(labs_coordinator, f"boardyard-{board.name}", "lock")
    coordinator = coordinator or labs_coordinator
    return Site(coordinator if ":" in coordinator else f"{coordinator}:20408", place, "foreign")


@contextmanager
def locked(site: Site, holder: str) -> Iterator[Coordinator]:
    """Adopts a lock that `holder` already has, and gives it up whatever happens."""
    with (
        closing(Coordinator(site.coordinator)) as places,
        cleaning_up(partial(places.unlock, site.place, holder)),
    ):
        places.lock(site.place, holder)
        yield places


class Sites:
    """A host's boards, by their own names. One that cannot be reached leaves the others alone."""

    def __init__(
        self, boards: Sequence[BoardDescription], coordinator: str, exporter: str, timeout_s: float
    ) -> None:
        self._boards = boards
        self._labs_coordinator = coordinator
        self._exporter = exporter
        self._timeout_s = timeout_s
        self._sites: dict[str, Site] = {}
        self._clients: dict[str, Coordinator] = {}
        self._up_to_date: set[str] = set()

    def status(self) -> dict[str, BoardStatus]:
        """Also makes the places that are ours to make."""
        seen: dict[str, dict[str, PlaceStatus] | LabError] = {}
        found = {}
        for board in self._boards:
            try:
                found[board.name] = self._status(board, seen)
            except LabError as error:
                self._up_to_date.discard(board.name)
                found[board.name] = BoardStatus(known=False, locked_by=None, fault=str(error))
        return found

    def lock(self, board: str, holder: str) -> None:
        site = self._sites[board]
        self._client(site).lock(site.place, holder)

    def unlock(self, board: str, holder: str) -> None:
        site = self._sites[board]
        self._client(site).unlock(site.place, holder)

    def close(self) -> None:
        for client in self._clients.values():
            client.close()

    def _status(
        self, board: BoardDescription, seen: dict[str, dict[str, PlaceStatus] | LabError]
    ) -> BoardStatus:
        if board.name not in self._sites:
            self._sites[board.name] = site_of(board, self._labs_coordinator)
        site = self._sites[board.name]
        client = self._client(site)
        if site.coordinator not in seen:
            try:
                seen[site.coordinator] = client.status()
            except LabError as error:
                seen[site.coordinator] = error
        if isinstance(places := seen[site.coordinator], LabError):
            raise places
        if site.kind != "foreign" and not (board.name in self._up_to_date and site.place in places):
            if site.kind == "virtual":
                client.ensure_place(board, self._exporter)
            elif site.place not in places:
                client.add_place(site.place)
            self._up_to_date.add(board.name)
            places = seen[site.coordinator] = client.status()
        place = places.get(site.place)
        return BoardStatus(
            place is not None, place.locked_by if place else None, site.fault(places)
        )

    def _client(self, site: Site) -> Coordinator:
        if site.coordinator not in self._clients:
            self._clients[site.coordinator] = Coordinator(
                site.coordinator, timeout_s=self._timeout_s
            )
        return self._clients[site.coordinator]
