# SPDX-License-Identifier: Apache-2.0
"""The farm as people see it."""

import time
from typing import Annotated

from fastapi import APIRouter, HTTPException, Query

from boardyard_backend.accounts.access import PEOPLE_ONLY
from boardyard_backend.context import Reading, TheBackend
from boardyard_backend.farm.boards import board_views
from boardyard_backend.series.influx import InfluxError
from boardyard_backend.series.power import recent_power
from boardyard_schemas.farm import Board, PowerWindow

router = APIRouter(tags=["farm"], dependencies=PEOPLE_ONLY)


@router.get("/boards")
def list_boards(session: Reading) -> list[Board]:
    return board_views(session)


@router.get("/power")
def get_recent_power(
    backend: TheBackend, seconds: Annotated[int, Query(ge=1, le=600)] = 60
) -> PowerWindow:
    """Each board's power over the last seconds, from InfluxDB."""
    if backend.influx is None:
        raise HTTPException(409, "This lab has no InfluxDB, so it keeps no live power.")
    end_ms = time.time_ns() // 1_000_000
    start_ms = end_ms - seconds * 1000
    try:
        boards = recent_power(backend.influx, start_ms)
    except InfluxError as error:
        raise HTTPException(503, f"{error} Runs go on, and the series catch up later.") from error
    return PowerWindow(start_ms=start_ms, end_ms=end_ms, boards=boards)
