# SPDX-License-Identifier: Apache-2.0
"""What a lab host's agent reports, and what it is told in return."""

import logging
from datetime import timedelta

from sqlalchemy import select
from sqlalchemy.orm import Session, lazyload, selectinload

from boardyard_backend.context import Backend
from boardyard_backend.runs.attempts import settle_attempt
from boardyard_backend.store.columns import now
from boardyard_backend.store.database import announce
from boardyard_backend.store.tables import AttemptRow, BoardRow, HostRow
from boardyard_schemas.agent_link import AttemptOrder, BoardReport, HostReport, Orders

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
    for attempt_id in report.settled:
        settle_attempt(backend, attempt_id, name)


def mark_offline(backend: Backend, name: str) -> None:
    with backend.database.writing() as session:
        ensure_host(session, name).online_until = None
        announce(session, "boards")


def orders_for(backend: Backend, name: str) -> Orders:
    unsettled = select(AttemptRow).filter_by(host_name=name, settled=False)
    with backend.database.reading() as session:
        orders = (
            AttemptOrder(
                attempt_id=attempt.id,
                ended=attempt.state.ended,
                boards=tuple(placement.board for placement in attempt.placements),
                streams={a.id: backend.files.size(a) for a in attempt.artifacts if not a.sha256},
            )
            for attempt in session.scalars(unsettled.options(selectinload(AttemptRow.artifacts)))
        )
        return Orders(attempts=tuple(orders))


def _update_boards(session: Session, host: HostRow, reports: tuple[BoardReport, ...]) -> None:
    names = {report.name for report in reports}
    concerned = select(BoardRow).where(BoardRow.name.in_(names) | (BoardRow.host == host))
    concerned = concerned.options(lazyload(BoardRow.lease), selectinload(BoardRow.host))
    boards = {row.name: row for row in session.scalars(concerned)}
    for name in boards.keys() - names:
        if boards[name].host is host:
            boards[name].host = None
            announce(session, "boards")
    for report in reports:
        board = boards.get(report.name)
        if board is None:
            session.add(board := BoardRow())
        elif board.host and board.host is not host and (board.host.online or board.lease):
            logger.warning("%s and %s both have a board %s", board.host_name, host.name, board.name)
            continue
        for field, value in (*report, ("host", host)):
            if getattr(board, field) != value:
                setattr(board, field, value)
                announce(session, "boards")
