# SPDX-License-Identifier: Apache-2.0
"""Fills the store with finished runs, each with an attempt, a lease, metrics and artifacts."""

import os
from datetime import timedelta
from itertools import cycle

import numpy as np
from sqlalchemy import insert, select, update
from stand_ins import BOARDS, METRICS_EACH

from boardyard_backend.campaigns.launch import launch, vet
from boardyard_backend.context import Backend
from boardyard_backend.store.account_tables import UserRow
from boardyard_backend.store.columns import now
from boardyard_backend.store.tables import (
    ArtifactRow,
    AttemptRow,
    LeaseRow,
    MetricRow,
    RunRow,
    SeatRow,
    StageRow,
    TraceExtent,
)
from boardyard_schemas.base import Origin
from boardyard_schemas.campaigns.spec import CampaignSpec
from boardyard_schemas.campaigns.status import CampaignState, SummaryReport
from boardyard_schemas.runs import Placement, RunState
from boardyard_schemas.traces import Channel, TraceHeader, TraceWriter

CAMPAIGNS, RUNS_EACH, DISTINCT_TRACES = 100, 1000, 2000

_EXTENT = TraceExtent(origin=Origin.MODELLED, samples=30_000, duration_s=30)


def sweep(name: str, cells: int) -> CampaignSpec:
    matrix = {"env.A": list(range(cells // 100)), "env.B": list(range(100))}
    return CampaignSpec(name=name, experiment="shell", params={"commands": ["true"]}, matrix=matrix)


def launch_directly(backend: Backend, specs: list[CampaignSpec]) -> list[int]:
    """The campaigns' ids. The first stands for all in the checks."""
    with backend.database.writing() as session:
        roles = vet(session, backend.blobs, specs[0])
        admin = session.scalars(select(UserRow.id).filter_by(name="admin")).one()
        return [launch(session, spec, roles, admin).id for spec in specs]


def fill(backend: Backend) -> None:
    launch_directly(backend, [sweep(f"past-{n}", RUNS_EACH) for n in range(CAMPAIGNS)])
    traces = [_store_trace(backend, seed) for seed in range(DISTINCT_TRACES)]
    with backend.blobs.receive() as nothing:
        log = nothing.commit().sha256
    with backend.database.writing() as session:
        for stage in session.scalars(select(StageRow)):
            campaign, image = stage.campaign, stage.roles["main"].image
            campaign.state, campaign.report = CampaignState.PASSED, SummaryReport()
        session.execute(update(RunRow).values(state=RunState.PASSED))
        boards = cycle((host, board) for host in BOARDS for board in BOARDS[host])
        places = dict(zip(session.scalars(select(RunRow.id)), boards, strict=False))
        start, end = now() - timedelta(seconds=30), now()
        ended = {"started_at": start, "finished_at": end}
        ended |= {"number": 1, "state": RunState.PASSED, "metrics_in_series": True}
        held = {"role": "main", "kind": "virt", "image_id": image.id, "image_name": image.name}
        over = {"purpose": "runs", "expires_at": end, "ended_at": end, "settled": True}
        rows = {
            LeaseRow: [{"id": run, "host_name": host, **over} for run, (host, _) in places.items()],
            AttemptRow: [
                {"id": run, "run_id": run, "lease_id": run, **ended}
                | {"placements": (Placement(board=board, virtual=True, **held),)}
                for run, (_, board) in places.items()
            ],
            SeatRow: [
                {"lease_id": run, "board_name": board, "released_at": end}
                for run, (_, board) in places.items()
            ],
            MetricRow: [
                {"attempt_id": run, "name": f"m{n}", "value": n, "unit": "J", "origin": "modelled"}
                for run in places
                for n in range(METRICS_EACH)
            ],
            ArtifactRow: [
                {"attempt_id": run, "lease_id": run, "kind": kind, "name": kind, "sha256": sha256}
                | {"extent": _EXTENT if kind == "trace" else None}
                for run in places
                for kind, sha256 in (("log", log), ("trace", traces[run % len(traces)]))
            ],
        }
        for table, values in rows.items():
            session.connection().execute(insert(table), values)
    backend.database.engine.dispose()
    os.sync()  # or the first commit that is timed would wait for all of this


def _store_trace(backend: Backend, seed: int) -> str:
    """Thirty seconds at 1 kHz. There are more than the API keeps open."""
    path, channels = backend.settings.home / "draft.trace", [Channel(rail="main")]
    facts = {"origin": "modelled", "source": "noise", "rate_hz": 1000, "sample_kind": "mean"}
    with TraceWriter(path, TraceHeader(channels=channels, **facts)) as writer:
        writer.append(0, np.random.default_rng(seed).uniform(0, 2, (1, 30_000)))
    sha256 = backend.blobs.adopt(path).sha256
    path.unlink()
    return sha256
