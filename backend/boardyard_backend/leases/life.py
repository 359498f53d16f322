# SPDX-License-Identifier: Apache-2.0
"""A lease's life: opened with its boards, ended, and settled when the host is clean."""

from collections.abc import Iterable
from datetime import datetime

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from boardyard_backend.artifacts.streams import record_sealed, seal_streams
from boardyard_backend.context import Backend
from boardyard_backend.farm.boards import FarmBoard
from boardyard_backend.store.columns import now
from boardyard_backend.store.database import announce
from boardyard_backend.store.tables import ArtifactRow, LeaseRow, SeatRow
from boardyard_schemas.farm import Purpose


def open_lease(
    session: Session,
    purpose: Purpose,
    host: str,
    boards: Iterable[FarmBoard],
    *,
    owner_id: int | None,
    expires_at: datetime,
) -> LeaseRow:
    lease = LeaseRow(purpose=purpose, host_name=host, owner_id=owner_id, expires_at=expires_at)
    session.add(lease)
    for board in boards:
        lease.seats.append(SeatRow(board_name=board.name))
        name = f"{board.name}.console"
        session.add(ArtifactRow(kind="console", name=name, board_name=board.name, lease=lease))
    session.flush()
    announce_lease(session, lease)
    return lease


def power_stream(lease: LeaseRow, board: str) -> ArtifactRow:
    name = f"{board}.trace"
    return ArtifactRow(kind="trace", name=name, board_name=board, series_from_ns=0, lease=lease)


def open_streams(session: Session, lease: LeaseRow) -> list[ArtifactRow]:
    return list(session.scalars(select(ArtifactRow).filter_by(lease=lease, sha256=None)))


def send_news(session: Session, lease: LeaseRow) -> None:
    """Has the lease's process send a heartbeat now, to hear of a cancel or a command."""
    lease.news += 1
    announce(session, "leases", lease.id)


def end_lease(session: Session, lease: LeaseRow) -> None:
    """Its boards stay taken until it settles."""
    lease.ended_at, lease.step = lease.ended_at or now(), None
    announce_lease(session, lease)


def settle_lease(backend: Backend, lease_id: int, host: str) -> None:
    """Frees the boards, on the agent's word that the lease's processes are dead."""
    with backend.database.reading() as session:
        lease = session.get(LeaseRow, lease_id)
        if lease is None or lease.host_name != host or lease.ended_at is None or lease.settled:
            return
        streams = open_streams(session, lease)
        silent = [s.id for s in streams if s.kind == "console" and not backend.files.size(s)]
        sealed = seal_streams(backend, (stream for stream in streams if stream.id not in silent))
    with backend.database.writing() as session:
        lease = session.get_one(LeaseRow, lease_id)
        record_sealed(session, sealed)
        session.execute(delete(ArtifactRow).where(ArtifactRow.id.in_(silent)))
        lease.settled = True
        for seat in lease.seats:
            seat.released_at = seat.released_at or now()
        announce_lease(session, lease)
    for stream in sealed:
        backend.files.drop_stream(stream)


def announce_lease(session: Session, lease: LeaseRow) -> None:
    announce(session, "leases", lease.id)
    announce(session, "boards")
