# SPDX-License-Identifier: Apache-2.0
"""Stores a finished sweep of made-up numbers: 192 cells, in which four runs share each boot."""

from pathlib import Path

import numpy as np
from sqlalchemy import insert, select, update

from boardyard_backend.campaigns.launch import launch
from boardyard_backend.context import Backend
from boardyard_backend.settings import Settings
from boardyard_backend.store.account_tables import UserRow
from boardyard_backend.store.columns import now
from boardyard_backend.store.tables import AttemptRow, HostRow, LeaseRow, MetricRow, RunRow
from boardyard_schemas.accounts import Role
from boardyard_schemas.campaigns.spec import CampaignSpec
from boardyard_schemas.campaigns.status import CampaignState
from boardyard_schemas.runs import Boot, Placement, RunState

MATRIX = {
    "env.METHOD": [f"method-{n}" for n in range(8)],
    "env.PLATFORM": ["small", "large"],
    "env.TASK": [f"task-{n}" for n in range(4)],
    "env.DEADLINE": [150, 200, 400],
}
REPEATS = 53
RUNS = 192 * REPEATS
METRICS = [f"m{n}" for n in range(10)]


def store(home: Path) -> int:
    """Returns the campaign's id."""
    database = Backend(Settings(home=home)).database
    database.migrate()
    keys = {"params": {"commands": ["true"]}, "matrix": MATRIX, "repeats": REPEATS}
    spec = CampaignSpec(name="sweep", experiment="shell", reboot="cell", **keys)
    with database.writing() as session:
        session.add_all([owner := UserRow(name="bench", role=Role.MEMBER), HostRow(name="host")])
        session.flush()
        campaign = launch(session, spec, {}, owner.id)
        campaign.state, campaign.finished_at = CampaignState.PASSED, now()
        session.execute(update(RunRow).values(state=RunState.PASSED))
        for table, rows in _results(session.execute(select(RunRow.id, RunRow.repeat)).all()):
            session.connection().execute(insert(table), rows)
    database.engine.dispose()
    return campaign.id


def _results(runs):
    at, random = now(), np.random.default_rng(1)
    image = {"role": "main", "kind": "virt", "image_id": "0" * 64, "image_name": "stock"}
    over = {"host_name": "host", "purpose": "runs", "expires_at": at, "ended_at": at}
    ended = {"number": 1, "state": RunState.PASSED, "finished_at": at, "metrics_in_series": True}
    attempts = []
    for run, repeat in runs:
        first = run - (repeat - 1) % 4
        boot = Boot(id=first, position=run - first + 1, flashed=True, started_at=at, took_s=5)
        placed = (Placement(board=f"board-{first % 8}", virtual=True, **image),)
        ids = {"id": run, "run_id": run, "lease_id": run}
        attempts.append({"boot": boot, "placements": placed, **ids, **ended})
    yield LeaseRow, [{"id": run, "settled": True, **over} for run, _ in runs]
    yield AttemptRow, attempts
    kind = {"unit": "%", "origin": "modelled"}
    pairs = ((run, name) for run, _ in runs for name in METRICS)
    yield (
        MetricRow,
        [{"attempt_id": r, "name": n, "value": random.normal(70, 5), **kind} for r, n in pairs],
    )
