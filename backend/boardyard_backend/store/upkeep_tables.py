# SPDX-License-Identifier: Apache-2.0
"""The tables of pins, the standing clean-up policy, and what clean-up has taken."""

from __future__ import annotations

from datetime import datetime

from sqlalchemy import BigInteger, ForeignKey
from sqlalchemy.orm import Mapped, mapped_column, relationship

from boardyard_backend.store.account_tables import UserRow
from boardyard_backend.store.columns import Document
from boardyard_backend.store.rows import CreatedAt, Key, Row
from boardyard_backend.store.tables import ArtifactRow, CampaignRow
from boardyard_schemas.storage import CleanupRules


class PinRow(Row):
    """It holds one of a campaign, a trace, a recording and an image."""

    __tablename__ = "pins"
    # A page that is out of date must not unpin something else.
    __table_args__ = ({"sqlite_autoincrement": True},)
    id: Mapped[Key]
    campaign_id: Mapped[int | None] = mapped_column(ForeignKey("campaigns.id"), unique=True)
    artifact_id: Mapped[int | None] = mapped_column(
        "trace_id", ForeignKey("artifacts.id"), unique=True
    )
    """A trace or a recording."""
    image_id: Mapped[str | None] = mapped_column(unique=True)
    """A digest, under whichever names."""
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"))
    created_at: Mapped[CreatedAt]

    campaign: Mapped[CampaignRow | None] = relationship()
    artifact: Mapped[ArtifactRow | None] = relationship()
    user: Mapped[UserRow] = relationship(lazy="joined")


class PolicyRow(Row):
    """There is at most one."""

    __tablename__ = "cleanup_policies"
    id: Mapped[Key]
    rules: Mapped[CleanupRules] = mapped_column(Document(CleanupRules))
    last_removed_at: Mapped[datetime | None]
    last_freed_bytes: Mapped[int | None] = mapped_column(BigInteger)


class RemovedArtifactRow(Row):
    __tablename__ = "removed_artifacts"
    id: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    """The artifact's."""
    campaign_id: Mapped[int | None] = mapped_column(ForeignKey("campaigns.id"), index=True)
    attempt_id: Mapped[int | None] = mapped_column(ForeignKey("attempts.id"), index=True)
    kind: Mapped[str]
    name: Mapped[str]
    size: Mapped[int] = mapped_column(BigInteger)
    sha256: Mapped[str]
    removed_at: Mapped[CreatedAt]
