# SPDX-License-Identifier: Apache-2.0
"""The tables of people, their tokens and what they did."""

from __future__ import annotations

from datetime import datetime
from typing import Literal

from sqlalchemy import ForeignKey, false
from sqlalchemy.orm import Mapped, mapped_column, relationship

from boardyard_backend.store.rows import CreatedAt, Key, Row
from boardyard_schemas.accounts import Role


class UserRow(Row):
    __tablename__ = "users"
    id: Mapped[Key]
    name: Mapped[str] = mapped_column(unique=True)
    role: Mapped[Role]
    password_hash: Mapped[str | None]
    disabled: Mapped[bool] = mapped_column(default=False, server_default=false())


TokenKind = Literal["api", "session", "link", "invitation", "worker", "configured"]


class TokenRow(Row):
    __tablename__ = "tokens"
    id: Mapped[Key]
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"))
    kind: Mapped[TokenKind]
    name: Mapped[str]
    """For the kind "worker", the one lab host that it acts for."""
    secret_sha256: Mapped[str] = mapped_column(unique=True)
    parent_id: Mapped[int | None] = mapped_column(ForeignKey("tokens.id", ondelete="CASCADE"))
    """The API token that a session or link was made with; revoking it ends them."""
    created_at: Mapped[CreatedAt]
    expires_at: Mapped[datetime | None]

    user: Mapped[UserRow] = relationship(lazy="joined")


class AuditRow(Row):
    __tablename__ = "audit_log"
    id: Mapped[Key]
    at: Mapped[CreatedAt]
    user: Mapped[str | None] = mapped_column(index=True)
    address: Mapped[str]
    action: Mapped[str]
    path: Mapped[str]
    detail: Mapped[str]
    status: Mapped[int]
