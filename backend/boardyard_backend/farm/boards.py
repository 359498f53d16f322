# SPDX-License-Identifier: Apache-2.0
"""What state a board is in, and why."""

from typing import NamedTuple

from sqlalchemy import and_, select
from sqlalchemy.orm import Session

from boardyard_backend.store.columns import now
from boardyard_backend.store.tables import BoardRow, HostRow, SeatRow
from boardyard_schemas.base import Origin
from boardyard_schemas.experiments import HOST_KIND, OWN_STOCK_IMAGES
from boardyard_schemas.farm import BoardState


class FarmBoard(NamedTuple):
    """A board at one moment. Every page and scheduling pass reads them all, so it is no ORM row."""

    name: str
    kind: str
    tags: dict[str, str]
    virtual: bool
    power_origin: Origin | None
    fault: str | None
    locked_by: str | None
    maintenance: str | None
    quarantine: str | None
    host: str
    online: bool
    lease_id: int | None

    @property
    def is_host(self) -> bool:
        """Whether it is its lab host's own CPU."""
        return self.kind == HOST_KIND

    @property
    def own_stock_image(self) -> str | None:
        """If it cannot boot the stock image."""
        return OWN_STOCK_IMAGES.get(self.kind) if self.virtual else None

    @property
    def in_service(self) -> bool:
        return not (self.maintenance or self.quarantine)

    @property
    def vacant(self) -> bool:
        """Whether it can be leased now, if only to be checked or mended."""
        return self.online and not (self.lease_id or self.fault or self.locked_by)

    @property
    def state(self) -> BoardState:
        """A board that is being cleaned up counts as busy."""
        if self.online and self.lease_id:
            return BoardState.BUSY
        return self._hindrance[0]

    @property
    def reason(self) -> str | None:
        """Why it takes no runs, its lease aside."""
        return self._hindrance[1]

    @property
    def _hindrance(self) -> tuple[BoardState, str | None]:
        if self.maintenance:
            return BoardState.MAINTENANCE, f"In maintenance: {self.maintenance}"
        if not self.online:
            return BoardState.OFFLINE, f"The agent of host {self.host} is not connected."
        if self.fault and not self.lease_id:
            return BoardState.OFFLINE, self.fault
        if self.locked_by and not self.lease_id:
            return BoardState.LOCKED, f"Locked in labgrid by {self.locked_by}."
        if self.quarantine:
            return BoardState.QUARANTINED, f"In quarantine: {self.quarantine}"
        return BoardState.IDLE, None


def all_boards(session: Session, *names: str) -> list[FarmBoard]:
    """Those in a host's inventory; given names, only these."""
    own = (getattr(BoardRow, field) for field in FarmBoard._fields[:-3])
    online = and_(HostRow.online_until.is_not(None), HostRow.online_until > now())
    seated = and_(SeatRow.board_name == BoardRow.name, SeatRow.released_at.is_(None))
    boards = select(*own, HostRow.name, online, SeatRow.lease_id).select_from(BoardRow)
    boards = boards.join(HostRow).outerjoin(SeatRow, seated).order_by(BoardRow.name)
    if names:
        boards = boards.where(BoardRow.name.in_(names))
    return [FarmBoard._make(row) for row in session.execute(boards)]


def own_cpu(session: Session, host: str) -> str | None:
    """The name of the board that is the host's own CPU, if it has one."""
    return session.scalar(select(BoardRow.name).filter_by(host_name=host, kind=HOST_KIND))


def why_stilled(session: Session, host: str) -> str | None:
    """Why the host starts no build and no virtual board, if its own CPU is leased."""
    own = own_cpu(session, host)
    if own and all_boards(session, own)[0].lease_id:
        return stilled_text(host, own)
    return None


def stilled_text(host: str, own: str) -> str:
    return f"Nothing else may load {host} while a run is timed on its own CPU, the board {own}."
