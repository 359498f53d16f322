# SPDX-License-Identifier: Apache-2.0
"""Runs, for people."""

from fastapi import APIRouter

from boardyard_backend.accounts.access import PEOPLE_ONLY, Person, check_owner
from boardyard_backend.context import Reading, TheBackend, require
from boardyard_backend.runs import cancelling
from boardyard_backend.runs.views import run_detail
from boardyard_backend.scheduling.waiting import WaitingReasons
from boardyard_backend.store.tables import RunRow
from boardyard_schemas.names import Id
from boardyard_schemas.runs import RunDetail

router = APIRouter(tags=["runs"], dependencies=PEOPLE_ONLY)


@router.get("/runs/{run_id}")
def get_run(run_id: Id, session: Reading, backend: TheBackend) -> RunDetail:
    run = require(session, RunRow, run_id)
    return run_detail(run, backend.files, WaitingReasons(session, backend.room).of(run))


@router.post("/runs/{run_id}/cancel", status_code=204)
def cancel_run(run_id: Id, caller: Person, backend: TheBackend) -> None:
    with backend.database.writing() as session:
        run = require(session, RunRow, run_id)
        check_owner(caller, run.stage.campaign.owner_id)
        cancelling.cancel_run(session, run)
