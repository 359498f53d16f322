# SPDX-License-Identifier: Apache-2.0
"""What a lease is held for, behind one interface."""

from collections.abc import Callable
from typing import Protocol

from sqlalchemy.orm import Session

from boardyard_backend.builds.work import BuildWork
from boardyard_backend.health.work import CheckWork
from boardyard_backend.leases.life import end_lease
from boardyard_backend.reservations.work import ReservationWork
from boardyard_backend.runs.work import RunWork
from boardyard_backend.store.tables import LeaseRow
from boardyard_schemas.dispatch import Claim, Heartbeat, HeartbeatReply, Task
from boardyard_schemas.farm import Purpose


class Work(Protocol):
    @property
    def keeps_lease(self) -> bool:
        """Whether heartbeats still renew the lease."""

    def begin(self, claim: Claim) -> Task:
        """Safe to repeat."""

    def hear(self, heartbeat: Heartbeat) -> HeartbeatReply: ...

    def abandon(self, cause: str) -> None:
        """The lease is ending. Does nothing to work that is over."""


_WORK: dict[Purpose, Callable[[Session, LeaseRow], Work]] = {
    "runs": RunWork,
    "person": ReservationWork,
    "check": CheckWork,
    "build": BuildWork,
}


def work_of(session: Session, lease: LeaseRow) -> Work:
    return _WORK[lease.purpose](session, lease)


def close_lease(session: Session, lease: LeaseRow, cause: str) -> None:
    """Ends the lease, and whatever of its work is unfinished."""
    if lease.ended_at is None:
        work_of(session, lease).abandon(cause)
        end_lease(session, lease)
