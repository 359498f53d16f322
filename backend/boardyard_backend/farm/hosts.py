# SPDX-License-Identifier: Apache-2.0
"""What a lab host's agent reports, and what it is told in return."""

import logging
from datetime import timedelta

from sqlalchemy import select
from sqlalchemy.orm import Session, selectinload

from boardyard_backend.context import Backend
from boardyard_backend.leases.life import settle_lease
from boardyard_backend.store.columns import now
from boardyard_backend.store.database import announce
from boardyard_backend.store.tables import BoardRow, HostRow, SeatRow
from boardyard_schemas.agent_link import BoardReport, HostReport

SILENCE_LIMIT = timedelta(seconds=10)

logger = logging.getLogger(__name__)


def ensure_host(session: Session, name: str) -> HostRow:
    host = session.get(HostRow, name)
    if host is None:
        session.add(host := HostRow(name=name))
    return host


class ReportTaker:
    """For one connection. Most reports repeat the last, and then cost one small write."""

    def __init__(self, backend: Backend, host: str) -> None:
        self._backend = backend
        self._host = host
        self._stored: tuple[BoardReport, ...] | None = None

    def take(self, report: HostReport) -> None:
        with self._backend.database.writing() as session:
            host = ensure_host(session, self._host)
            if not host.online:  # meanwhile, another host may have taken a board over
                self._stored = None
                _announce_presence(session)
            host.online_until = now() + SILENCE_LIMIT
            whole = report.boards == self._stored or _update_boards(session, host, report.boards)
        self._stored = report.boards if whole else None
        for lease_id in report.settled:
            settle_lease(self._backend, lease_id, self._host)


def mark_offline(backend: Backend, name: str) -> None:
    with backend.database.writing() as session:
        ensure_host(session, name).online_until = None
        _announce_presence(session)


def _announce_presence(session: Session) -> None:
    announce(session, "boards")
    announce(session, "builds")


def _update_boards(session: Session, host: HostRow, reports: tuple[BoardReport, ...]) -> bool:
    """Says whether the host has got all of them."""
    names = {report.name for report in reports}
    concerned = select(BoardRow).where(BoardRow.name.in_(names) | (BoardRow.host == host))
    concerned = concerned.options(selectinload(BoardRow.host))
    boards = {row.name: row for row in session.scalars(concerned)}
    for name in boards.keys() - names:
        if boards[name].host is host:
            boards[name].host = None
            announce(session, "boards")
    for report in reports:
        board = boards.get(report.name)
        if board is None:
            session.add(board := boards.setdefault(report.name, BoardRow()))
        elif board.host and board.host is not host and _still_has(session, board.host, board):
            logger.warning("%s and %s both have a board %s", board.host_name, host.name, board.name)
            continue
        for field, value in (*report, ("host", host)):
            if getattr(board, field) != value:
                setattr(board, field, value)
                announce(session, "boards")
    return all(boards[name].host is host for name in names)


def _still_has(session: Session, host: HostRow, board: BoardRow) -> bool:
    seat = select(SeatRow.id).filter_by(board_name=board.name, released_at=None)
    return host.online or session.scalar(seat) is not None
