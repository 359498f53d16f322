# SPDX-License-Identifier: Apache-2.0
"""Secrets are random, and only their hashes are stored."""

import hashlib
import re
import secrets
from datetime import timedelta

from sqlalchemy import Select, bindparam, delete, or_, select
from sqlalchemy.orm import Session

from boardyard_backend.settings import Settings
from boardyard_backend.store.account_tables import TokenKind, TokenRow, UserRow
from boardyard_backend.store.columns import now
from boardyard_schemas.accounts import Role

BUILT_IN_ADMIN = "admin"
BUILT_IN_WORKER = "worker"

_ISSUED = re.compile(r"by_[\w-]{43}")
_BY_DIGEST = select(TokenRow).filter_by(secret_sha256=bindparam("digest"))

LIFETIMES: dict[TokenKind, timedelta] = {
    "link": timedelta(hours=24),
    "invitation": timedelta(days=7),
    "session": timedelta(days=30),
}


def issue_token(
    session: Session,
    user_id: int,
    kind: TokenKind,
    name: str = "",
    *,
    secret: str | None = None,
    made_with: TokenRow | None = None,
) -> tuple[TokenRow, str]:
    """If an API token stands behind `made_with`, revoking that one revokes this one too."""
    secret = secret or f"by_{secrets.token_urlsafe(32)}"
    lifetime = LIFETIMES.get(kind)
    token = TokenRow(
        user_id=user_id,
        kind=kind,
        name=name,
        secret_sha256=_digest(secret),
        expires_at=now() + lifetime if lifetime else None,
    )
    if made_with:
        token.parent_id = made_with.id if made_with.kind == "api" else made_with.parent_id
    session.add(token)
    session.flush()
    return token, secret


def without_secrets(text: str) -> str:
    return _ISSUED.sub("[secret]", text)


def live_tokens(*kinds: TokenKind) -> Select[TokenRow]:
    unexpired = or_(TokenRow.expires_at.is_(None), TokenRow.expires_at > now())
    enabled = TokenRow.user.has(disabled=False)
    return select(TokenRow).where(TokenRow.kind.in_(kinds), unexpired, enabled)


def find_token(session: Session, secret: str, *kinds: TokenKind) -> TokenRow | None:
    return _live_token(session, _digest(secret), kinds)


def _live_token(session: Session, digest: str, kinds: tuple[TokenKind, ...]) -> TokenRow | None:
    """By a statement that is built once, as every request asks this."""
    token = session.scalar(_BY_DIGEST, {"digest": digest})
    if token is None or token.kind not in kinds or token.user.disabled:
        return None
    return token if token.expires_at is None or token.expires_at > now() else None


def still_holds(session: Session, token: TokenRow) -> bool:
    """Whether a token that was found earlier still works, and with the same role."""
    # SQLite gives a deleted row's id to the next, so the hash is what identifies a token.
    found = _live_token(session, token.secret_sha256, (token.kind,))
    return found is not None and found.user.role is token.user.role


def revoke_tokens(session: Session, user_id: int, *kinds: TokenKind, sparing: TokenRow) -> None:
    """Whoever asks for this stays signed in."""
    spared = [key for key in (sparing.id, sparing.parent_id) if key]
    chosen = delete(TokenRow).filter_by(user_id=user_id).where(TokenRow.kind.in_(kinds))
    session.execute(chosen.where(TokenRow.id.not_in(spared)))


def install_configured_tokens(session: Session, settings: Settings) -> None:
    """Makes the two built-in accounts answer to the tokens in the settings, and no older ones."""
    stale = or_(TokenRow.kind == "configured", TokenRow.expires_at < now())
    session.execute(delete(TokenRow).where(stale))
    for name, role, secret in (
        (BUILT_IN_ADMIN, Role.ADMIN, settings.admin_token),
        (BUILT_IN_WORKER, Role.WORKER, settings.worker_token),
    ):
        user = session.scalar(select(UserRow).filter_by(name=name))
        if user is None:
            session.add(user := UserRow(name=name, role=role))
            session.flush()
        # A server that is also a lab host may have that host's token in its environment. It
        # must stay narrow, and stay revoked.
        if secret and not _ISSUED.fullmatch(secret.get_secret_value()):
            issue_token(session, user.id, "configured", secret=secret.get_secret_value())


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
