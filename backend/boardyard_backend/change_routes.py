# SPDX-License-Identifier: Apache-2.0
"""Tells the console, and any other client, what has changed."""

import asyncio
from contextlib import suppress

from fastapi import APIRouter, WebSocket, WebSocketDisconnect
from starlette.exceptions import HTTPException

from boardyard_backend.accounts.access import PEOPLE_ONLY
from boardyard_backend.changes import Inbox
from boardyard_backend.context import TheBackend
from boardyard_schemas.listings import Change

CHANGE_PERIOD_S = 0.25

router = APIRouter(dependencies=PEOPLE_ONLY)


@router.get("/changes", tags=["lab"])
def describe_changes() -> list[Change]:
    """Open this as a WebSocket. Each message is a list of what has changed since the last."""
    raise HTTPException(426, "Open this address as a WebSocket.", {"Upgrade": "websocket"})


@router.websocket("/changes")
async def follow_changes(socket: WebSocket, backend: TheBackend) -> None:
    await socket.accept()
    inbox = Inbox()
    with backend.changes.listening(inbox):
        sender = asyncio.create_task(_send_changes(socket, inbox))
        try:
            while (await socket.receive())["type"] == "websocket.receive":
                pass
        finally:
            sender.cancel()


async def _send_changes(socket: WebSocket, inbox: Inbox) -> None:
    with suppress(WebSocketDisconnect):
        while True:
            await socket.send_json([change.model_dump() for change in await inbox.take()])
            await asyncio.sleep(CHANGE_PERIOD_S)
