# SPDX-License-Identifier: Apache-2.0
"""Writes each changing request by a person to the audit log, so that no route has to remember.

It never reads a request's body or query. Of a reply it takes only a new thing's id and name.
"""

import asyncio
import json
import logging
from contextlib import suppress

from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from boardyard_backend.accounts.access import client_address, known_caller, only_reads
from boardyard_backend.accounts.throttle import Throttle
from boardyard_backend.accounts.tokens import without_secrets
from boardyard_backend.context import Backend
from boardyard_backend.store.account_tables import AuditRow
from boardyard_backend.text import one_line
from boardyard_schemas.accounts import Role

REFUSED_SIGN_INS_FROM_AN_ADDRESS = 100
"""In the throttle's window. More are not written, or a stranger could fill the disk."""

_CHANGE_NOTHING = ("/preview", "/parse", "/forecast")
_SIGN_INS = ("sign_in", "sign_in_with_password", "accept_invitation")
_BY_WORKERS_TOO = ("sign_recording", "sign_manifest")
_MAX_TEXT = 300

logger = logging.getLogger(__name__)


def note_user(connection: HTTPConnection, name: str) -> None:
    """Whose account a sign-in is for."""
    connection.state.audit_user = name


def note_detail(connection: HTTPConnection, detail: str) -> None:
    """What the path does not say. Never pass a secret."""
    connection.state.audit_detail = detail


class Auditing:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._refusals = Throttle()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or only_reads(connection := HTTPConnection(scope)):
            return await self._app(scope, receive, send)
        start: Message | None = None
        recorded = False

        # The entry is written before the reply leaves, so a caller cannot hang up to avoid it.
        async def record_and_send(message: Message) -> None:
            nonlocal start, recorded
            if start is None:
                start = message
                return
            if not recorded:
                recorded = True
                await self._record(connection, start["status"], message.get("body", b""))
                await send(start)
            await send(message)

        try:
            await self._app(scope, receive, record_and_send)
        finally:
            if not recorded:
                await self._record(connection, 500, b"")

    async def _record(self, connection: HTTPConnection, status: int, reply: bytes) -> None:
        route, state = connection.scope.get("route"), connection.state
        if route is None or route.path.endswith(_CHANGE_NOTHING):
            return
        address, caller = client_address(connection), known_caller(connection)
        if route.name in _SIGN_INS:
            if status >= 400 and self._refusals.take({address: REFUSED_SIGN_INS_FROM_AN_ADDRESS}):
                return
        elif caller is None or (
            caller.user.role is Role.WORKER and route.name not in _BY_WORKERS_TOO
        ):
            return
        detail = getattr(state, "audit_detail", _made(reply) if status == 201 else "")
        entry = AuditRow(
            user=caller.user.name if caller else getattr(state, "audit_user", None),
            address=_tidy(address),
            action=route.name,
            path=_tidy(connection.scope["path"]),
            detail=_tidy(detail),
            status=status,
        )
        await asyncio.to_thread(_write, state.backend, entry)


def _made(reply: bytes) -> str:
    with suppress(ValueError, AttributeError):
        made = json.loads(reply)
        return ", ".join(f"{key} {made[key]}" for key in ("name", "id", "sha256") if made.get(key))
    return ""


def _tidy(text: str) -> str:
    return one_line(without_secrets(text), _MAX_TEXT)


def _write(backend: Backend, entry: AuditRow) -> None:
    summary = f"{entry.user}: {entry.action} {entry.path}: {entry.status}"
    try:
        with backend.database.writing() as session:
            session.add(entry)
    except Exception:  # the change has been made, and the caller must hear so
        logger.exception("not in the audit log: %s", summary)
