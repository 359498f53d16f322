# SPDX-License-Identifier: Apache-2.0
"""The tables of samples, exclusions and reports."""

from __future__ import annotations

from datetime import datetime

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column, relationship

from boardyard_backend.store.account_tables import UserRow
from boardyard_backend.store.columns import Document
from boardyard_backend.store.rows import CreatedAt, Key, Row
from boardyard_schemas.analysis.exhibits import Exhibit


class SamplesRow(Row):
    """The single values behind an attempt's metric of the same name."""

    __tablename__ = "samples"
    attempt_id: Mapped[int] = mapped_column(ForeignKey("attempts.id"), primary_key=True)
    name: Mapped[str] = mapped_column(primary_key=True)
    count: Mapped[int]
    sha256: Mapped[str]


class ReportRow(Row):
    __tablename__ = "reports"
    # A link to a deleted report must not lead to another.
    __table_args__ = ({"sqlite_autoincrement": True},)
    id: Mapped[Key]
    name: Mapped[str] = mapped_column(unique=True)
    description: Mapped[str]
    owner_id: Mapped[int] = mapped_column(ForeignKey("users.id"))
    imported_from: Mapped[str | None]
    created_at: Mapped[CreatedAt]

    owner: Mapped[UserRow] = relationship(lazy="joined")
    items: Mapped[list[ItemRow]] = relationship(
        back_populates="report", order_by="ItemRow.id", cascade="all, delete-orphan"
    )


class ItemRow(Row):
    __tablename__ = "report_items"
    __table_args__ = ({"sqlite_autoincrement": True},)
    id: Mapped[Key]
    report_id: Mapped[int] = mapped_column(ForeignKey("reports.id"), index=True)
    name: Mapped[str]
    exhibit: Mapped[Exhibit] = mapped_column(Document(Exhibit))
    data_sha256: Mapped[str]
    """A blob of its campaigns' runs as they were."""
    runs: Mapped[int]
    """How many of those count in it."""
    passed: Mapped[int]
    """With `excluded`, this tells without reading the blob that the campaigns have not changed."""
    excluded: Mapped[dict[int, str]] = mapped_column(Document(dict[int, str]))
    """The reasons, by run."""
    passed_over: Mapped[int] = mapped_column(default=0)
    """The last of the later campaigns that a refresh chose not to move on to."""
    frozen_at: Mapped[datetime]

    report: Mapped[ReportRow] = relationship(back_populates="items")
    sources: Mapped[list[ItemSourceRow]] = relationship(
        order_by="ItemSourceRow.position", cascade="all, delete-orphan", lazy="selectin"
    )

    @property
    def campaigns(self) -> tuple[int, ...]:
        return tuple(source.campaign_id for source in self.sources)


class ItemSourceRow(Row):
    """A campaign that an item is made of, and that clean-up therefore spares."""

    __tablename__ = "report_sources"
    item_id: Mapped[int] = mapped_column(ForeignKey("report_items.id"), primary_key=True)
    position: Mapped[int] = mapped_column(primary_key=True)
    campaign_id: Mapped[int] = mapped_column(ForeignKey("campaigns.id"), index=True)
