# SPDX-License-Identifier: Apache-2.0
"""Leases, for the process that holds one. Every call is safe to repeat."""

from datetime import timedelta

from fastapi import APIRouter, HTTPException
from sqlalchemy.orm import Session

from boardyard_backend.accounts.access import Worker, check_host
from boardyard_backend.builds.work import BuildWork
from boardyard_backend.catalog.recipes import outdate_other_keys
from boardyard_backend.context import Backend, TheBackend, require
from boardyard_backend.health.work import CheckWork
from boardyard_backend.leases.life import open_streams
from boardyard_backend.leases.work import close_lease, work_of
from boardyard_backend.runs.work import assignment_of
from boardyard_backend.scheduling.sharing import next_attempt
from boardyard_backend.store.account_tables import TokenRow
from boardyard_backend.store.columns import now
from boardyard_backend.store.database import announce_progress
from boardyard_backend.store.tables import LeaseRow
from boardyard_schemas.builds import BuildReport
from boardyard_schemas.dispatch import (
    Claim,
    Grant,
    Heartbeat,
    HeartbeatReply,
    LeaseEnd,
    NextAnswer,
    NextQuestion,
)
from boardyard_schemas.farm import Purpose
from boardyard_schemas.health import CheckReport
from boardyard_schemas.names import Id

router = APIRouter(prefix="/leases/{lease_id}", tags=["workers"])


@router.post("/claim")
def claim_lease(lease_id: Id, claim: Claim, caller: Worker, backend: TheBackend) -> Grant:
    """Of all the workers that were woken for a lease, exactly one gets it."""
    with backend.database.writing() as session:
        lease = _own(session, caller, lease_id)
        if lease.ended_at or lease.claimant not in (None, claim.claimant):
            raise HTTPException(409, f"Lease {lease_id} is taken or has ended.")
        lease.claimant = claim.claimant
        _renew(lease, backend)
        announce_progress(session, "boards")
        streams = open_streams(session, lease)
        return Grant(
            lease_id=lease.id,
            lease_s=backend.settings.lease_s,
            consoles={s.board_name: s.id for s in streams if s.kind == "console" and s.board_name},
            task=work_of(session, lease).begin(claim),
        )


@router.post("/heartbeat")
def renew_lease(
    lease_id: Id, heartbeat: Heartbeat, caller: Worker, backend: TheBackend
) -> HeartbeatReply:
    with backend.database.writing() as session:
        lease = _held(session, caller, lease_id)
        work = work_of(session, lease)
        if work.keeps_lease:
            _renew(lease, backend)
        running = [step.name for step in heartbeat.steps or () if step.state == "running"]
        if running and lease.step != running[-1]:
            lease.step = running[-1]
            announce_progress(session, "boards")
        return work.hear(heartbeat)


@router.post("/next")
def ask_for_next_attempt(
    lease_id: Id, ask: NextQuestion, caller: Worker, backend: TheBackend
) -> NextAnswer:
    with backend.database.writing() as session:
        lease = _held(session, caller, lease_id, "runs")
        attempt = next_attempt(session, lease, ask.after, backend.room)
        return NextAnswer(assignment=assignment_of(session, attempt) if attempt else None)


@router.post("/check", status_code=204)
def report_check(lease_id: Id, report: CheckReport, caller: Worker, backend: TheBackend) -> None:
    with backend.database.writing() as session:
        work = CheckWork(session, _held(session, caller, lease_id, "check"))
        work.conclude(report, backend.settings.health_check_period)


@router.post("/build", status_code=204)
def report_build(lease_id: Id, report: BuildReport, caller: Worker, backend: TheBackend) -> None:
    """Upload the image's parts first."""
    with backend.database.writing() as session:
        work = BuildWork(session, _held(session, caller, lease_id, "build"))
        work.conclude(report, backend.blobs)
        outdate_other_keys(session, backend.signing_key)


@router.post("/end", status_code=204)
def give_up_lease(lease_id: Id, end: LeaseEnd, caller: Worker, backend: TheBackend) -> None:
    """The agent then makes sure that its process is dead, and its boards off and unlocked."""
    with backend.database.writing() as session:
        cause = end.message or "The worker gave up its lease."
        close_lease(session, _own(session, caller, lease_id), cause)


def _own(session: Session, caller: TokenRow, lease_id: int) -> LeaseRow:
    lease = require(session, LeaseRow, lease_id)
    check_host(caller, lease.host_name)
    return lease


def _held(
    session: Session, caller: TokenRow, lease_id: int, purpose: Purpose | None = None
) -> LeaseRow:
    lease = _own(session, caller, lease_id)
    if lease.ended_at or lease.claimant is None:
        raise HTTPException(409, f"Lease {lease_id} has not been claimed, or has ended.")
    if purpose not in (None, lease.purpose):
        raise HTTPException(409, f"Lease {lease_id} is held for something else.")
    return lease


def _renew(lease: LeaseRow, backend: Backend) -> None:
    lease.expires_at = now() + timedelta(seconds=backend.settings.lease_s)
