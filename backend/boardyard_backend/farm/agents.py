# SPDX-License-Identifier: Apache-2.0
"""The sockets of the agents that are connected, for what is sent to one and never stored."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

from fastapi import Depends, WebSocket
from starlette.requests import HTTPConnection


class Agents:
    """For the event loop alone."""

    def __init__(self) -> None:
        self._sockets: dict[str, WebSocket] = {}

    def of(self, host: str) -> WebSocket | None:
        return self._sockets.get(host)

    @contextmanager
    def connected(self, host: str, socket: WebSocket) -> Iterator[None]:
        self._sockets[host] = socket
        try:
            yield
        finally:
            if self._sockets.get(host) is socket:
                del self._sockets[host]


async def _agents(connection: HTTPConnection) -> Agents:
    agents: Agents = connection.app.state.agents
    return agents


TheAgents = Annotated[Agents, Depends(_agents)]
