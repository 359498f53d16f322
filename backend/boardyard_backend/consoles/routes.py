# SPDX-License-Identifier: Apache-2.0
"""A board's console over a WebSocket. Anyone may watch; only the person who leases it types."""

import asyncio
from contextlib import suppress
from typing import NamedTuple

from fastapi import APIRouter, HTTPException, WebSocket, WebSocketDisconnect
from sqlalchemy import select
from starlette.status import WS_1009_MESSAGE_TOO_BIG

from boardyard_backend.accounts.access import PEOPLE_ONLY, Person
from boardyard_backend.accounts.tokens import still_holds
from boardyard_backend.changes import Inbox
from boardyard_backend.consoles.keyboards import Keyboards, TheKeyboards
from boardyard_backend.consoles.transcript import Transcript
from boardyard_backend.context import Backend, TheBackend
from boardyard_backend.farm.boards import all_boards
from boardyard_backend.farm.views import require_board
from boardyard_backend.reservations.queue import is_open, pending_action
from boardyard_backend.store.account_tables import TokenRow
from boardyard_backend.store.board_tables import ReservationRow
from boardyard_backend.store.tables import LeaseRow
from boardyard_schemas.agent_link import Keystrokes
from boardyard_schemas.listings import Change
from boardyard_schemas.names import Name
from boardyard_schemas.reservations import MAX_KEYSTROKE_BYTES, Keyboard

router = APIRouter(dependencies=PEOPLE_ONLY)

_KEYBOARD_MOVED = Change(topic="reservations")


@router.get("/boards/{name}/console", tags=["reservations"])
def describe_console(name: Name) -> Keyboard:
    """Open this as a WebSocket.

    Binary frames are the console's bytes, both ways, and the first that you get is its history.
    Each text frame that you get says whether you may type.
    """
    raise HTTPException(426, "Open this address as a WebSocket.", {"Upgrade": "websocket"})


@router.websocket("/boards/{name}/console")
async def open_console(
    socket: WebSocket, name: Name, caller: Person, backend: TheBackend, keyboards: TheKeyboards
) -> None:
    with backend.database.reading() as session:
        await asyncio.to_thread(require_board, session, name)
    await socket.accept()
    console, inbox = _Console(socket, name, caller, backend, keyboards), Inbox()
    with backend.changes.listening(inbox):
        sender = asyncio.create_task(console.send(inbox))
        try:
            await console.receive()
        finally:
            sender.cancel()
            if socket in keyboards.typists.values():
                keyboards.leave(socket)
                backend.changes.publish([_KEYBOARD_MOVED])


class _Seat(NamedTuple):
    lease_id: int
    host: str


class _Console:
    def __init__(
        self, socket: WebSocket, board: str, caller: TokenRow, backend: Backend, keys: Keyboards
    ) -> None:
        self._socket = socket
        self._board = board
        self._caller = caller
        self._backend = backend
        self._keyboards = keys

    async def send(self, inbox: Inbox) -> None:
        transcript = Transcript(self._backend, self._board)
        with suppress(WebSocketDisconnect):
            await self._socket.send_bytes(await asyncio.to_thread(transcript.read))
            told = await self._tell_keyboard(None)
            while True:
                changes = await inbox.take()
                topics = {change.topic for change in changes}
                grown = Change(topic="artifacts", id=transcript.stream) in changes
                if (grown or "leases" in topics) and (
                    new := await asyncio.to_thread(transcript.read)
                ):
                    await self._socket.send_bytes(new)
                if topics & {"leases", "reservations"}:
                    told = await self._tell_keyboard(told)

    async def receive(self) -> None:
        while (frame := await self._socket.receive())["type"] == "websocket.receive":
            keys = frame.get("bytes")
            if keys and len(keys) > MAX_KEYSTROKE_BYTES:
                limit = f"Send at most {MAX_KEYSTROKE_BYTES} bytes at a time."
                await self._socket.close(WS_1009_MESSAGE_TOO_BIG, limit)
                return
            # Asked anew for each frame, so that typing ends when the lease does.
            if isinstance(seat := await asyncio.to_thread(self._seat), str):
                continue
            if frame.get("text") == "take":
                self._keyboards.typists[seat.lease_id] = self._socket
                self._backend.changes.publish([_KEYBOARD_MOVED])
            elif keys and self._keyboards.typists.get(seat.lease_id) is self._socket:
                await self._keyboards.send(seat.host, Keystrokes(lease_id=seat.lease_id, data=keys))

    async def _tell_keyboard(self, told: Keyboard | None) -> Keyboard:
        if isinstance(seat := await asyncio.to_thread(self._seat), str):
            keyboard = Keyboard(state="locked", reason=seat)
        elif self._keyboards.typists.setdefault(seat.lease_id, self._socket) is self._socket:
            keyboard = Keyboard(state="yours")
        else:
            keyboard = Keyboard(state="elsewhere")
        if keyboard != told:
            await self._socket.send_text(keyboard.model_dump_json())
        return keyboard

    def _seat(self) -> _Seat | str:
        """Where the caller's keystrokes go, or why they go nowhere."""
        with self._backend.database.reading() as session:
            boards = all_boards(session, self._board)
            if boards and boards[0].is_host:
                return "The lab host's own CPU has no console."
            if not (boards and (lease_id := boards[0].lease_id)):
                return "Take a lease to type here."
            lease = session.get_one(LeaseRow, lease_id)
            reservation = session.scalar(select(ReservationRow).filter_by(lease=lease))
            if reservation is None:
                return f"{'A run' if lease.purpose == 'runs' else 'A health check'} has the board."
            if reservation.owner_id != self._caller.user_id:
                return f"{reservation.owner.name} has the board."
            if not (is_open(reservation) and still_holds(session, self._caller)):
                return "Your lease has not begun, or has ended."
            if pending_action(reservation) == "flash":
                return "The board is being flashed and booted."
            return _Seat(lease.id, lease.host_name)
