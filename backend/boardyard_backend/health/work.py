# SPDX-License-Identifier: Apache-2.0
"""The work of a lease for a health check."""

from datetime import timedelta

from sqlalchemy import select
from sqlalchemy.orm import Session

from boardyard_backend.health.checks import end_check
from boardyard_backend.health.standing import FIRST_RECHECK, note_failed_check, note_working
from boardyard_backend.store.board_tables import CheckRow
from boardyard_backend.store.columns import now
from boardyard_backend.store.database import announce
from boardyard_backend.store.tables import LeaseRow
from boardyard_schemas.dispatch import CheckTask, Claim, Heartbeat, HeartbeatReply
from boardyard_schemas.health import CheckReport


class CheckWork:
    keeps_lease = True

    def __init__(self, session: Session, lease: LeaseRow) -> None:
        self._session = session
        self._check = session.scalars(select(CheckRow).filter_by(lease=lease)).one()

    def begin(self, claim: Claim) -> CheckTask:
        if self._check.state == "queued":
            self._check.state = "running"
            announce(self._session, "checks")
        return CheckTask(image=self._check.image)

    def hear(self, heartbeat: Heartbeat) -> HeartbeatReply:
        return HeartbeatReply()

    def conclude(self, report: CheckReport, check_period: timedelta) -> None:
        check = self._check
        if check.finished_at:
            return
        check.findings = report.findings
        wrong = (f"At '{f.step}': {f.text}" for f in report.findings if f.verdict == "wrong")
        message = next(wrong, "No cause was given.")
        if report.state == "passed":
            end_check(self._session, check, "passed", None)
            note_working(self._session, check.board, check.image.id, check_period)
        elif report.state == "failed":
            end_check(self._session, check, "failed", message)
            note_failed_check(self._session, check.board, message)
        else:
            self.abandon(message)

    def abandon(self, cause: str) -> None:
        """That says nothing of the board, so a check that was due is made again."""
        if self._check.finished_at is None:
            end_check(self._session, self._check, "inconclusive", cause)
            if due_at := self._check.board.check_due_at:
                self._check.board.check_due_at = max(due_at, now() + FIRST_RECHECK)
