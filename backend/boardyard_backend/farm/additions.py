# SPDX-License-Identifier: Apache-2.0
"""Adds a board by asking its host's agent, since the inventory is a file on that host."""

import asyncio
from itertools import count
from typing import Annotated

from fastapi import APIRouter, Depends, HTTPException, Request, WebSocketDisconnect
from starlette.requests import HTTPConnection

from boardyard_backend.accounts.access import ADMINS_ONLY
from boardyard_backend.accounts.auditing import note_detail
from boardyard_backend.context import Backend, TheBackend
from boardyard_backend.farm.agents import Agents
from boardyard_backend.farm.boards import all_boards
from boardyard_schemas.agent_link import Addition, AdditionAnswer
from boardyard_schemas.farm import AddedBoard, NewBoard
from boardyard_schemas.problems import BadInputError

router = APIRouter(tags=["farm"], dependencies=ADMINS_ONLY)

_ANSWER_S = 15


class Additions:
    """For the event loop alone."""

    def __init__(self, agents: Agents) -> None:
        self._agents = agents
        self._awaited: dict[tuple[str, int], asyncio.Future[AdditionAnswer]] = {}
        self._ids = count(1)

    def hear(self, host: str, answer: AdditionAnswer) -> None:
        if (awaited := self._awaited.get((host, answer.addition))) and not awaited.done():
            awaited.set_result(answer)

    async def ask(self, new: NewBoard) -> AdditionAnswer:
        if (agent := self._agents.of(new.host)) is None:
            raise HTTPException(409, f"The agent of host {new.host} is not connected.")
        asked = Addition(addition=next(self._ids), description=new.description)
        answer = self._awaited[new.host, asked.addition] = asyncio.Future()
        try:
            await agent.send_text(asked.model_dump_json())
            return await asyncio.wait_for(answer, _ANSWER_S)
        except (TimeoutError, WebSocketDisconnect, RuntimeError) as error:
            message = f"The agent of host {new.host} did not answer. Look at its inventory."
            raise HTTPException(409, message) from error
        finally:
            del self._awaited[new.host, asked.addition]


async def _additions(connection: HTTPConnection) -> Additions:
    additions: Additions = connection.app.state.additions
    return additions


TheAdditions = Annotated[Additions, Depends(_additions)]


@router.post("/boards", status_code=202)
async def add_board(
    new: NewBoard, request: Request, additions: TheAdditions, backend: TheBackend
) -> AddedBoard:
    """Writes it into its host's inventory. It joins when that host reads the file again."""
    try:
        new.model_dump_json()
    except ValueError as error:
        raise BadInputError.at(("description",), "This is not text.", "Type it again.") from error
    name = str(new.description.get("name"))
    note_detail(request, f"{name} on {new.host}")
    if host := await asyncio.to_thread(_host_of, backend, name):
        fault = f"{host} already has a board of this name."
        raise BadInputError.at(("description", "name"), fault, "Choose another.")
    answer = await additions.ask(new)
    if answer.problems:
        raise BadInputError(
            [it.model_copy(update={"path": ("description", *it.path)}) for it in answer.problems]
        )
    return AddedBoard(name=name, inventory=answer.inventory)


def _host_of(backend: Backend, name: str) -> str | None:
    with backend.database.reading() as session:
        return next((board.host for board in all_boards(session) if board.name == name), None)
