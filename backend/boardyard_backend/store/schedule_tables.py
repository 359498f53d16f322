# SPDX-License-Identifier: Apache-2.0
"""The tables of schedules, their firings and the webhook."""

from __future__ import annotations

from datetime import datetime

from sqlalchemy import ForeignKey, Index, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from boardyard_backend.store.account_tables import UserRow
from boardyard_backend.store.columns import Document
from boardyard_backend.store.rows import CreatedAt, Key, Row
from boardyard_backend.store.tables import CampaignRow, RolePlan
from boardyard_schemas.campaigns.spec import CampaignSpec
from boardyard_schemas.schedules import Alert, FigureCheck, FiringState, ScheduleRules


class ScheduleRow(Row):
    __tablename__ = "schedules"
    # Alerts link to the id, so it must never be used twice.
    __table_args__ = ({"sqlite_autoincrement": True},)
    id: Mapped[Key]
    owner_id: Mapped[int] = mapped_column(ForeignKey("users.id"))
    spec: Mapped[CampaignSpec] = mapped_column(Document(CampaignSpec))
    roles: Mapped[dict[str, RolePlan]] = mapped_column(Document(dict[str, RolePlan]))
    """With the images that it was made with."""
    rules: Mapped[ScheduleRules] = mapped_column(Document(ScheduleRules))
    next_at: Mapped[datetime | None]
    """Null while it is paused."""
    created_at: Mapped[CreatedAt]

    owner: Mapped[UserRow] = relationship(lazy="joined")


class FiringRow(Row):
    __tablename__ = "firings"
    __table_args__ = (
        UniqueConstraint("schedule_id", "due_at"),
        Index(None, "schedule_id", "id"),
        Index(None, "schedule_id", "flagged"),
    )
    id: Mapped[Key]
    schedule_id: Mapped[int] = mapped_column(ForeignKey("schedules.id", ondelete="CASCADE"))
    due_at: Mapped[datetime | None]
    fired_at: Mapped[datetime]
    state: Mapped[FiringState] = mapped_column(index=True)
    reason: Mapped[str]
    flagged: Mapped[bool] = mapped_column(default=False)
    campaign_id: Mapped[int | None] = mapped_column(
        ForeignKey("campaigns.id", ondelete="SET NULL"), index=True
    )
    checks: Mapped[tuple[FigureCheck, ...]] = mapped_column(
        Document(tuple[FigureCheck, ...]), default=()
    )

    schedule: Mapped[ScheduleRow] = relationship()
    campaign: Mapped[CampaignRow | None] = relationship()


class WebhookRow(Row):
    """There is at most one."""

    __tablename__ = "webhooks"
    id: Mapped[Key]
    url: Mapped[str]
    console_url: Mapped[str]
    """Where the admin who set it reached the lab, for the links in alerts."""


class DeliveryRow(Row):
    __tablename__ = "deliveries"
    id: Mapped[Key]
    alert: Mapped[Alert] = mapped_column(Document(Alert))
    created_at: Mapped[CreatedAt]
    tries: Mapped[int] = mapped_column(default=0)
    next_try_at: Mapped[datetime | None] = mapped_column(index=True)
    """Null once it will not be tried again."""
    delivered_at: Mapped[datetime | None]
    error: Mapped[str | None]
