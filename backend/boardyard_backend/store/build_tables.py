# SPDX-License-Identifier: Apache-2.0
"""The tables of builds, and of the campaigns that wait for them."""

from datetime import datetime

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column, relationship

from boardyard_backend.store.account_tables import UserRow
from boardyard_backend.store.columns import Document
from boardyard_backend.store.rows import CreatedAt, Key, Row
from boardyard_backend.store.tables import HostRow, LeaseRow, StageRow
from boardyard_schemas.images import IncludedRecording
from boardyard_schemas.runs import RunState


class BuildRow(Row):
    __tablename__ = "builds"
    id: Mapped[Key]
    image_name: Mapped[str] = mapped_column(index=True)
    host_name: Mapped[str] = mapped_column(ForeignKey("hosts.name"))
    owner_id: Mapped[int] = mapped_column(ForeignKey("users.id"))
    lease_id: Mapped[int | None] = mapped_column(ForeignKey("leases.id"), index=True)
    cause: Mapped[str]
    recordings: Mapped[tuple[IncludedRecording, ...] | None] = mapped_column(
        Document(tuple[IncludedRecording, ...])
    )
    by_hand: Mapped[bool]
    """Otherwise it is given up once no campaign waits for it."""
    fingerprint: Mapped[str | None]
    """Of the host's sources, as last heard of when it started."""
    state: Mapped[RunState] = mapped_column(default=RunState.QUEUED, index=True)
    cancelled: Mapped[bool] = mapped_column(default=False)
    message: Mapped[str | None]
    image_digest: Mapped[str | None]
    created_at: Mapped[CreatedAt]
    started_at: Mapped[datetime | None]
    finished_at: Mapped[datetime | None]

    host: Mapped[HostRow] = relationship()
    owner: Mapped[UserRow] = relationship(lazy="joined")
    lease: Mapped[LeaseRow | None] = relationship()


class ImageWaitRow(Row):
    """A stage's wait for an image: for its host to read the sources, then perhaps for a build."""

    __tablename__ = "image_waits"
    # An answer holds for all waits up to an id, so ids must only grow.
    __table_args__ = ({"sqlite_autoincrement": True},)
    id: Mapped[Key]
    stage_id: Mapped[int] = mapped_column(ForeignKey("stages.id"), index=True)
    image_name: Mapped[str]
    host_name: Mapped[str] = mapped_column(ForeignKey("hosts.name"))
    asked_at: Mapped[datetime | None]
    build_id: Mapped[int | None] = mapped_column(ForeignKey("builds.id"), index=True)
    tries: Mapped[int] = mapped_column(default=0)
    over: Mapped[bool] = mapped_column(default=False, index=True)

    stage: Mapped[StageRow] = relationship()
    host: Mapped[HostRow] = relationship()
    build: Mapped[BuildRow | None] = relationship()
