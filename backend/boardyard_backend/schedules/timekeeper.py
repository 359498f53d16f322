# SPDX-License-Identifier: Apache-2.0
"""The background job that judges ended campaigns and fires due schedules."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime

from sqlalchemy import select
from sqlalchemy.orm import Session

from boardyard_backend.context import Backend
from boardyard_backend.schedules.firing import fire_due
from boardyard_backend.schedules.judging import UNJUDGED, judge_firing
from boardyard_backend.store.columns import now
from boardyard_backend.store.schedule_tables import FiringRow, ScheduleRow

logger = logging.getLogger(__name__)


class Timekeeper:
    def __init__(self, backend: Backend) -> None:
        self._database = backend.database
        self._blobs = backend.blobs

    def tick(self, at: datetime | None = None) -> None:
        """Work is looked up again under the lock, as another backend may have done it."""
        at = at or now()
        with self._database.reading() as session:
            ended = session.scalars(UNJUDGED.with_only_columns(FiringRow.id)).all()
            due = session.scalars(select(ScheduleRow.id).where(ScheduleRow.next_at <= at)).all()
        for firing_id in ended:
            with self._by_itself(f"firing {firing_id}") as session:
                if firing := session.scalar(UNJUDGED.where(FiringRow.id == firing_id)):
                    judge_firing(session, firing, at)
        for schedule_id in due:
            with self._by_itself(f"schedule {schedule_id}") as session:
                if schedule := session.get(ScheduleRow, schedule_id):
                    fire_due(session, self._blobs, schedule, at)

    @contextmanager
    def _by_itself(self, subject: str) -> Iterator[Session]:
        """A transaction whose failure holds up no other schedule."""
        try:
            with self._database.writing() as session:
                yield session
        except Exception:
            logger.exception("%s failed, and will be tried again", subject)
