# SPDX-License-Identifier: Apache-2.0
"""The tables of what boards do besides runs: people's reservations and health checks."""

from datetime import datetime

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column, relationship

from boardyard_backend.store.account_tables import UserRow
from boardyard_backend.store.columns import Document
from boardyard_backend.store.rows import CreatedAt, Key, Row
from boardyard_backend.store.tables import BoardRow, LeaseRow
from boardyard_schemas.dispatch import Command
from boardyard_schemas.health import CheckFinding, CheckState
from boardyard_schemas.images import ImageContent
from boardyard_schemas.reservations import ReservationState
from boardyard_schemas.runs import Step


class ReservationRow(Row):
    __tablename__ = "reservations"
    id: Mapped[Key]
    board_name: Mapped[str] = mapped_column(ForeignKey("boards.name"), index=True)
    owner_id: Mapped[int] = mapped_column(ForeignKey("users.id"))
    lease_id: Mapped[int | None] = mapped_column(ForeignKey("leases.id"), index=True)
    minutes: Mapped[int]
    state: Mapped[ReservationState] = mapped_column(default="waiting", index=True)
    ending: Mapped[str | None]
    command: Mapped[Command | None] = mapped_column(Document(Command))
    """The latest, which is pending while its number is above `commands_done`."""
    commands_done: Mapped[int] = mapped_column(default=0)
    powered: Mapped[bool | None]
    steps: Mapped[tuple[Step, ...]] = mapped_column(Document(tuple[Step, ...]), default=())
    created_at: Mapped[CreatedAt]
    started_at: Mapped[datetime | None]
    ends_at: Mapped[datetime | None]

    owner: Mapped[UserRow] = relationship(lazy="joined")
    lease: Mapped[LeaseRow | None] = relationship()


class CheckRow(Row):
    __tablename__ = "checks"
    id: Mapped[Key]
    board_name: Mapped[str] = mapped_column(ForeignKey("boards.name"), index=True)
    lease_id: Mapped[int | None] = mapped_column(ForeignKey("leases.id"), index=True)
    cause: Mapped[str]
    image: Mapped[ImageContent] = mapped_column(Document(ImageContent))
    state: Mapped[CheckState] = mapped_column(default="queued", index=True)
    message: Mapped[str | None]
    findings: Mapped[tuple[CheckFinding, ...]] = mapped_column(
        Document(tuple[CheckFinding, ...]), default=()
    )
    created_at: Mapped[CreatedAt]
    finished_at: Mapped[datetime | None]

    board: Mapped[BoardRow] = relationship()
    lease: Mapped[LeaseRow | None] = relationship()
