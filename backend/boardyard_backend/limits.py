# SPDX-License-Identifier: Apache-2.0
"""Refuses a request body past its limit: at once if its length is declared, else as it arrives."""

from collections.abc import Mapping

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_BODY_BYTES = 8 << 20


class BodyLimit:
    def __init__(self, app: ASGIApp, exceptions: Mapping[str, int]) -> None:
        self._app = app
        self._exceptions = exceptions

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        limit = self._exceptions.get(scope["path"], MAX_BODY_BYTES)
        declared = int(Headers(scope=scope).get("content-length", 0))
        received = 0

        async def receive_within_limit() -> Message:
            nonlocal received
            if declared <= limit:
                if scope["path"] in self._exceptions:  # these bodies go to the disk
                    scope["state"]["backend"].room.require(max(declared - received, 0))
                message = await receive()
                received += len(message.get("body", b""))
                if received <= limit:
                    return message
            raise HTTPException(413, f"The upload is larger than the limit of {limit:,} bytes.")

        return await self._app(scope, receive_within_limit, send)
