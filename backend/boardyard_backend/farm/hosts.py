# SPDX-License-Identifier: Apache-2.0
"""What a lab host's agent reports, and what it is told in return."""

import logging
from collections import defaultdict
from datetime import timedelta

from sqlalchemy import select
from sqlalchemy.orm import Session, selectinload

from boardyard_backend.context import Backend
from boardyard_backend.leases.life import settle_lease
from boardyard_backend.store.columns import now
from boardyard_backend.store.database import announce
from boardyard_backend.store.tables import ArtifactRow, BoardRow, HostRow, LeaseRow, SeatRow
from boardyard_schemas.agent_link import BoardReport, HostReport, LeaseOrder, Orders

SILENCE_LIMIT = timedelta(seconds=10)

logger = logging.getLogger(__name__)


def ensure_host(session: Session, name: str) -> HostRow:
    host = session.get(HostRow, name)
    if host is None:
        session.add(host := HostRow(name=name))
    return host


def take_report(backend: Backend, name: str, report: HostReport) -> None:
    with backend.database.writing() as session:
        host = ensure_host(session, name)
        if not host.online:
            announce(session, "boards")
        host.online_until = now() + SILENCE_LIMIT
        _update_boards(session, host, report.boards)
    for lease_id in report.settled:
        settle_lease(backend, lease_id, name)


def mark_offline(backend: Backend, name: str) -> None:
    with backend.database.writing() as session:
        ensure_host(session, name).online_until = None
        announce(session, "boards")


def orders_for(backend: Backend, name: str) -> Orders:
    unsettled = LeaseRow.host_name == name, LeaseRow.settled.is_(False)
    growing = select(ArtifactRow).filter_by(sha256=None).join(LeaseRow).where(*unsettled)
    with backend.database.reading() as session:
        streams: dict[int | None, dict[int, int]] = defaultdict(dict)
        for stream in session.scalars(growing):
            streams[stream.lease_id][stream.id] = backend.files.size(stream)
        leases = select(LeaseRow).where(*unsettled).options(selectinload(LeaseRow.seats))
        orders = (
            LeaseOrder(
                lease_id=lease.id,
                ended=lease.ended_at is not None,
                news=lease.news,
                boards=tuple(seat.board_name for seat in lease.seats),
                streams=streams[lease.id],
            )
            for lease in session.scalars(leases.order_by(LeaseRow.id))
        )
        return Orders(leases=tuple(orders))


def _update_boards(session: Session, host: HostRow, reports: tuple[BoardReport, ...]) -> None:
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
            session.add(board := BoardRow())
        elif board.host and board.host is not host and _still_has(session, board.host, board):
            logger.warning("%s and %s both have a board %s", board.host_name, host.name, board.name)
            continue
        for field, value in (*report, ("host", host)):
            if getattr(board, field) != value:
                setattr(board, field, value)
                announce(session, "boards")


def _still_has(session: Session, host: HostRow, board: BoardRow) -> bool:
    seat = select(SeatRow.id).filter_by(board_name=board.name, released_at=None)
    return host.online or session.scalar(seat) is not None
