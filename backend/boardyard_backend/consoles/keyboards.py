# SPDX-License-Identifier: Apache-2.0
"""Which connection types at each lease's board, and the way from there to its host's agent."""

from contextlib import suppress
from typing import Annotated

from fastapi import Depends, WebSocket, WebSocketDisconnect
from starlette.requests import HTTPConnection

from boardyard_backend.farm.agents import Agents
from boardyard_schemas.agent_link import Keystrokes


class Keyboards:
    """For the event loop alone. Keystrokes are never stored, so none outlives its lease."""

    def __init__(self, agents: Agents) -> None:
        self._agents = agents
        self.typists: dict[int, WebSocket] = {}
        """By lease."""

    def leave(self, typist: WebSocket) -> None:
        self.typists = {lease: each for lease, each in self.typists.items() if each is not typist}

    async def send(self, host: str, keys: Keystrokes) -> None:
        if agent := self._agents.of(host):
            with suppress(WebSocketDisconnect, RuntimeError):  # it has just left
                await agent.send_bytes(keys.pack())


async def _keyboards(connection: HTTPConnection) -> Keyboards:
    keyboards: Keyboards = connection.app.state.keyboards
    return keyboards


TheKeyboards = Annotated[Keyboards, Depends(_keyboards)]
