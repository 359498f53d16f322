# SPDX-License-Identifier: Apache-2.0
"""Applies the standing policy, for a lab that is left alone."""

import time
from contextlib import suppress
from datetime import timedelta

from sqlalchemy import select, update

from boardyard_backend.context import Backend
from boardyard_backend.store.account_tables import AuditRow
from boardyard_backend.store.columns import now
from boardyard_backend.store.upkeep_tables import PolicyRow
from boardyard_backend.upkeep.planning import plan_cleanup
from boardyard_backend.upkeep.removing import StoreBusyError, carry_out
from boardyard_schemas.storage import Cleanup, CleanupRules

PERIOD_S = 600
PERIOD_WHILE_FULL_S = 30
SPARED = timedelta(days=1)
"""So that the night's traces are there in the morning, whatever the quota."""


class Janitor:
    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self._applied: CleanupRules | None = None
        self._applied_at = 0.0

    def tick(self) -> None:
        backend = self._backend
        with backend.database.reading() as session:
            rules = session.scalar(select(PolicyRow.rules))
        period_s = PERIOD_WHILE_FULL_S if backend.room.why_too_full() else PERIOD_S
        if rules == self._applied and time.monotonic() < self._applied_at + period_s:
            return
        self._applied, self._applied_at = rules, time.monotonic()
        if rules and not (plan := plan_cleanup(backend, rules, SPARED)).summary().is_empty:
            with suppress(StoreBusyError):
                self._record(carry_out(backend, plan))

    def _record(self, done: Cleanup) -> None:
        entry = AuditRow(
            address="", action="apply_cleanup_policy", path="", detail=done.in_words(), status=200
        )
        last = update(PolicyRow).values(last_removed_at=now(), last_freed_bytes=done.freed_bytes)
        with self._backend.database.writing() as session:
            session.add(entry)
            session.execute(last)
