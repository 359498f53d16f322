# SPDX-License-Identifier: Apache-2.0
"""Serves the built console, and tells it what has changed."""

import asyncio
from contextlib import suppress
from pathlib import Path

from fastapi import APIRouter, WebSocket, WebSocketDisconnect
from starlette.exceptions import HTTPException
from starlette.responses import Response
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

from boardyard_backend.accounts.access import PEOPLE_ONLY
from boardyard_backend.changes import Inbox
from boardyard_backend.context import TheBackend
from boardyard_schemas.listings import Change

CHANGE_PERIOD_S = 0.25

_POLICY = (
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; "
    "frame-ancestors 'none'"
)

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


def console_folder() -> Path:
    """Beside this file in a wheel; where Vite writes it in a checkout."""
    packaged = Path(__file__).with_name("console_files")
    return packaged if packaged.is_dir() else Path(__file__).parents[2] / "frontend" / "dist"


class ConsoleFiles(StaticFiles):
    """Every view is a URL, so any path that is not a file or the API gets the page."""

    def __init__(self) -> None:
        super().__init__(directory=console_folder(), check_dir=False)

    async def check_config(self) -> None:
        """The API is of use even before the console is built."""

    async def get_response(self, path: str, scope: Scope) -> Response:
        top = path.partition("/")[0]
        if top == "api":
            raise HTTPException(404, "There is no such route.")
        if not (console_folder() / "index.html").is_file():
            fix = "In a checkout, run 'make setup'. Otherwise install Boardyard again."
            raise HTTPException(404, f"The console has not been built. {fix}")
        if top == "assets":  # their names hold their hashes
            response = await super().get_response(path, scope)
            response.headers["Cache-Control"] = "max-age=31536000, immutable"
            return response
        response = await super().get_response("index.html", scope)
        response.headers.update({"Cache-Control": "no-cache", "Content-Security-Policy": _POLICY})
        return response
