# SPDX-License-Identifier: Apache-2.0
"""Secrets are random, and only their hashes are stored."""

import hashlib
import secrets
from datetime import timedelta

from sqlalchemy import delete, or_, select
from sqlalchemy.orm import Session

from boardyard_backend.settings import Settings
from boardyard_backend.store.account_tables import TokenKind, TokenRow, UserRow
from boardyard_backend.store.columns import now
from boardyard_schemas.accounts import Role

LIFETIMES: dict[TokenKind, timedelta] = {"link": timedelta(hours=24), "session": timedelta(days=30)}


def issue_token(
    session: Session, user_id: int, kind: TokenKind, name: str = "", secret: str | None = None
) -> tuple[TokenRow, str]:
    secret = secret or f"by_{secrets.token_urlsafe(32)}"
    lifetime = LIFETIMES.get(kind)
    token = TokenRow(
        user_id=user_id,
        kind=kind,
        name=name,
        secret_sha256=_digest(secret),
        expires_at=now() + lifetime if lifetime else None,
    )
    session.add(token)
    session.flush()
    return token, secret


def find_token(session: Session, secret: str, *kinds: TokenKind) -> TokenRow | None:
    return session.scalar(
        select(TokenRow).where(
            TokenRow.secret_sha256 == _digest(secret),
            TokenRow.kind.in_(kinds),
            or_(TokenRow.expires_at.is_(None), TokenRow.expires_at > now()),
        )
    )


def install_configured_tokens(session: Session, settings: Settings) -> None:
    """Makes the two built-in accounts answer to the tokens in the settings, and no older ones."""
    stale = or_(TokenRow.kind == "configured", TokenRow.expires_at < now())
    session.execute(delete(TokenRow).where(stale))
    for role, secret in ((Role.ADMIN, settings.admin_token), (Role.WORKER, settings.worker_token)):
        user = session.scalar(select(UserRow).where(UserRow.name == role.value))
        if user is None:
            session.add(user := UserRow(name=role.value, role=role))
            session.flush()
        if secret:
            issue_token(session, user.id, "configured", secret=secret.get_secret_value())


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
