# SPDX-License-Identifier: Apache-2.0
"""The tables of people and their tokens."""

from __future__ import annotations

from datetime import datetime
from typing import Literal

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column, relationship

from boardyard_backend.store.rows import CreatedAt, Key, Row
from boardyard_schemas.accounts import Role


class UserRow(Row):
    __tablename__ = "users"
    id: Mapped[Key]
    name: Mapped[str] = mapped_column(unique=True)
    role: Mapped[Role]


TokenKind = Literal["api", "session", "link", "configured"]


class TokenRow(Row):
    __tablename__ = "tokens"
    id: Mapped[Key]
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"))
    kind: Mapped[TokenKind]
    name: Mapped[str]
    secret_sha256: Mapped[str] = mapped_column(unique=True)
    parent_id: Mapped[int | None] = mapped_column(ForeignKey("tokens.id", ondelete="CASCADE"))
    """The API token that a session was opened with; revoking it ends the session."""
    created_at: Mapped[CreatedAt]
    expires_at: Mapped[datetime | None]

    user: Mapped[UserRow] = relationship(lazy="joined")
