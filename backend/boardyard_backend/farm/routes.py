# SPDX-License-Identifier: Apache-2.0
"""The farm as people see it."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

from fastapi import APIRouter, HTTPException, Query
from sqlalchemy import select

from boardyard_backend.accounts.access import PEOPLE_ONLY
from boardyard_backend.context import Backend, Reading, TheBackend
from boardyard_backend.farm.boards import all_boards
from boardyard_backend.farm.views import board_views, require_board
from boardyard_backend.series.history import board_history
from boardyard_backend.series.influx import Influx, InfluxError
from boardyard_backend.series.power import recent_power
from boardyard_backend.store.tables import HostRow
from boardyard_schemas.farm import Board, Host, PowerWindow
from boardyard_schemas.health import BoardHistory
from boardyard_schemas.names import Name

router = APIRouter(tags=["farm"], dependencies=PEOPLE_ONLY)


@router.get("/hosts")
def list_hosts(session: Reading) -> list[Host]:
    hosts = session.scalars(select(HostRow).order_by(HostRow.name))
    return [Host(name=host.name, online=host.online) for host in hosts]


@router.get("/boards")
def list_boards(session: Reading) -> list[Board]:
    return board_views(session, all_boards(session))


@router.get("/boards/{name}")
def get_board(name: Name, session: Reading) -> Board:
    return board_views(session, [require_board(session, name)])[0]


@router.get("/boards/{name}/history")
def get_board_history(
    name: Name,
    session: Reading,
    backend: TheBackend,
    hours: Annotated[int, Query(ge=1, le=366 * 24)] = 24,
) -> BoardHistory:
    """Its states, power and attempts over the last hours, from InfluxDB."""
    board = require_board(session, name)
    with _series(backend, "history") as (influx, end_ms):
        return board_history(influx, board.name, end_ms - hours * 3_600_000, end_ms)


@router.get("/power")
def get_recent_power(
    backend: TheBackend, seconds: Annotated[int, Query(ge=1, le=600)] = 60
) -> PowerWindow:
    """Each board's power over the last seconds, from InfluxDB."""
    with _series(backend, "live power") as (influx, end_ms):
        start_ms = end_ms - seconds * 1000
        return PowerWindow(start_ms=start_ms, end_ms=end_ms, boards=recent_power(influx, start_ms))


@contextmanager
def _series(backend: Backend, wanted: str) -> Iterator[tuple[Influx, int]]:
    """InfluxDB, and the time in milliseconds."""
    if backend.influx is None:
        raise HTTPException(409, f"This lab has no InfluxDB, so it keeps no {wanted}.")
    try:
        yield backend.influx, time.time_ns() // 1_000_000
    except InfluxError as error:
        raise HTTPException(503, f"{error} Runs go on, and the series catch up later.") from error
