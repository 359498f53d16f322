# SPDX-License-Identifier: Apache-2.0
"""A campaign's owner, or an admin, keeps a run out of tables and figures, and says why."""

from fastapi import APIRouter, HTTPException, Request
from sqlalchemy.orm import Session

from boardyard_backend.accounts.access import Person, check_owner
from boardyard_backend.accounts.auditing import note_detail
from boardyard_backend.context import TheBackend, require
from boardyard_backend.store.account_tables import TokenRow
from boardyard_backend.store.columns import now
from boardyard_backend.store.database import announce
from boardyard_backend.store.tables import ExclusionRow, RunRow
from boardyard_schemas.analysis.datasets import Exclusion
from boardyard_schemas.analysis.requests import NewExclusion
from boardyard_schemas.names import Id
from boardyard_schemas.runs import RunState

router = APIRouter(prefix="/runs/{run_id}/exclusion", tags=["results"])


@router.put("")
def exclude_run(
    run_id: Id, asked: NewExclusion, caller: Person, request: Request, backend: TheBackend
) -> Exclusion:
    note_detail(request, asked.reason)
    with backend.database.writing() as session:
        run = _changing(session, run_id, caller)
        if run.state is not RunState.PASSED:
            raise HTTPException(409, f"Run {run_id} is {run.state}, so it counts nowhere as it is.")
        row = run.exclusion = run.exclusion or ExclusionRow()
        row.reason, row.user_id, row.created_at = asked.reason, caller.user_id, now()
        return Exclusion(run=run_id, reason=row.reason, by=caller.user.name, at=row.created_at)


@router.delete("", status_code=204)
def take_run_back(run_id: Id, caller: Person, backend: TheBackend) -> None:
    with backend.database.writing() as session:
        _changing(session, run_id, caller).exclusion = None


def _changing(session: Session, run_id: int, caller: TokenRow) -> RunRow:
    run = require(session, RunRow, run_id)
    check_owner(caller, run.stage.campaign.owner_id)
    announce(session, "runs", run.id)
    announce(session, "campaigns", run.stage.campaign_id)
    announce(session, "reports")
    return run
