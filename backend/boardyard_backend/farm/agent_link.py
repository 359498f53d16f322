# SPDX-License-Identifier: Apache-2.0
"""The backend's end of a lab agent's WebSocket."""

import asyncio
from contextlib import suppress

from fastapi import APIRouter, HTTPException, WebSocket, WebSocketDisconnect
from sqlalchemy.exc import OperationalError
from starlette.status import WS_1008_POLICY_VIOLATION, WS_1011_INTERNAL_ERROR

from boardyard_backend.accounts.access import Worker
from boardyard_backend.artifacts.streams import append_piece
from boardyard_backend.changes import Inbox
from boardyard_backend.context import Backend, TheBackend
from boardyard_backend.farm.additions import Additions, TheAdditions
from boardyard_backend.farm.agents import TheAgents
from boardyard_backend.farm.hosts import ReportTaker, mark_offline
from boardyard_backend.farm.orders import OrderBook
from boardyard_backend.store.account_tables import TokenRow
from boardyard_backend.store.room import is_disk_full
from boardyard_schemas.agent_link import FROM_AGENT, HostReport, StreamPiece
from boardyard_schemas.names import Name

router = APIRouter()


@router.websocket("/hosts/{host}/agent")
async def agent_link(
    socket: WebSocket,
    host: Name,
    caller: Worker,
    backend: TheBackend,
    agents: TheAgents,
    additions: TheAdditions,
) -> None:
    await socket.accept()
    inbox = Inbox()
    with backend.changes.listening(inbox), agents.connected(host, socket):
        sender = asyncio.create_task(_send_orders(socket, host, backend, inbox))
        try:
            await _receive(socket, host, caller, backend, additions)
        finally:
            sender.cancel()
            await asyncio.to_thread(mark_offline, backend, host)


async def _receive(
    socket: WebSocket, host: str, caller: TokenRow, backend: Backend, additions: Additions
) -> None:
    reports = ReportTaker(backend, host)
    while (frame := await socket.receive())["type"] == "websocket.receive":
        if frame.get("bytes") is not None:
            piece = StreamPiece.unpack(frame["bytes"])
            try:
                await asyncio.to_thread(append_piece, backend, caller, piece)
            except HTTPException as refusal:
                await socket.close(WS_1008_POLICY_VIOLATION, refusal.detail)
                return
            except OSError as error:
                # The link must stay up to free boards. The attempt sends the rest when it ends.
                if not is_disk_full(error):
                    raise
        elif isinstance(heard := FROM_AGENT.validate_json(frame["text"]), HostReport):
            await asyncio.to_thread(reports.take, heard)
        else:
            additions.hear(host, heard)


async def _send_orders(socket: WebSocket, host: str, backend: Backend, inbox: Inbox) -> None:
    book, sent, changed = OrderBook(backend, host), None, None
    with suppress(WebSocketDisconnect):
        while True:
            try:
                orders = await asyncio.to_thread(book.update, changed)
            except OperationalError:
                # Or the link would go on without orders. The agent dials again.
                return await socket.close(WS_1011_INTERNAL_ERROR, "The database is away.")
            if orders != sent:
                await socket.send_text(orders.model_dump_json())
                sent = orders
            changed = await _changed_leases(inbox)


async def _changed_leases(inbox: Inbox) -> set[int]:
    while True:
        if changed := {c.id for c in await inbox.take() if c.topic == "leases" and c.id}:
            return changed
