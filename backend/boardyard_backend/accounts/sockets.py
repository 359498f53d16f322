# SPDX-License-Identifier: Apache-2.0
"""Ends any WebSocket whose token has been revoked, or whose account is no longer what it was."""

import asyncio
from contextlib import suppress

from starlette.requests import HTTPConnection
from starlette.status import WS_1008_POLICY_VIOLATION
from starlette.types import ASGIApp, Receive, Scope, Send

from boardyard_backend.accounts.access import known_caller
from boardyard_backend.accounts.tokens import still_holds
from boardyard_backend.context import Backend

RECHECK_PERIOD_S = 2.0

_CLOSE = {
    "type": "websocket.close",
    "code": WS_1008_POLICY_VIOLATION,
    "reason": "Access has ended.",
}


class SocketRechecks:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "websocket":
            await self._serve(scope, receive, send)
        else:
            await self._app(scope, receive, send)

    async def _serve(self, scope: Scope, receive: Receive, send: Send) -> None:
        serving = asyncio.ensure_future(self._app(scope, receive, send))
        try:
            while not serving.done() and await asyncio.to_thread(_may_go_on, HTTPConnection(scope)):
                await asyncio.wait([serving], timeout=RECHECK_PERIOD_S)
        finally:
            # The route is stopped rather than asked, so it need not be listening.
            cut_short = serving.cancel()
            await asyncio.wait([serving])
        if cut_short:
            with suppress(OSError, RuntimeError):  # the other end may have just left
                await send(_CLOSE)
        else:
            serving.result()


def _may_go_on(connection: HTTPConnection) -> bool:
    backend: Backend = connection.state.backend
    caller = known_caller(connection)
    with backend.database.reading() as session:
        return caller is None or still_holds(session, caller)
