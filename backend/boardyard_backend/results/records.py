# SPDX-License-Identifier: Apache-2.0
"""A campaign's runs as the analysis takes them. Only those that have changed are read again."""

import sys
import threading
from collections import OrderedDict, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from pydantic import JsonValue
from sqlalchemy import Row, func, select
from sqlalchemy.orm import Session, aliased

from boardyard_backend.store.tables import (
    AttemptRow,
    CampaignRow,
    LeaseRow,
    MetricRow,
    RunRow,
    StageRow,
)
from boardyard_schemas.analysis.datasets import Reading, RunRecord, factor_name, parameter_factors
from boardyard_schemas.analysis.requests import MAX_RUNS_ASKED
from boardyard_schemas.campaigns.matrix import params_of
from boardyard_schemas.runs import Placement

_BATCH = 2000
_PLACEMENT_FACTS = {
    "board": "board",
    "board_kind": "kind",
    "image": "image_name",
    "image_id": "image_id",
}

_Version = tuple[str, int]
"""A run's state and its earlier attempts. Its results cannot change while these stay."""


@dataclass
class _Known:
    digest: set[tuple[Any, ...]] = field(default_factory=set)
    versions: dict[int, _Version] = field(default_factory=dict)
    records: dict[int, RunRecord] = field(default_factory=dict)


class RunRecords:
    """Keeps those of the campaigns last asked about."""

    def __init__(self) -> None:
        self._campaigns: OrderedDict[int, _Known] = OrderedDict()
        self._lock = threading.Lock()

    def of(self, session: Session, campaign: CampaignRow) -> list[RunRecord]:
        """In the order of their ids."""
        runs = select(RunRow.id).join(StageRow).where(StageRow.campaign_id == campaign.id)
        sums = func.count(), func.sum(RunRow.id), func.sum(RunRow.earlier_attempts)
        by_state = runs.with_only_columns(RunRow.state, *sums).group_by(RunRow.state)
        digest = {tuple(row) for row in session.execute(by_state)}
        # A page asks several things at once, and only the first need read the runs.
        with self._lock:
            known = self._campaigns.pop(campaign.id, _Known())
            if known.digest != digest:
                rows = session.execute(runs.add_columns(RunRow.state, RunRow.earlier_attempts))
                versions = {run: (state, earlier) for run, state, earlier in sorted(rows)}
                stale = [run for run, now in versions.items() if known.versions.get(run) != now]
                read = known.records | {r.id: r for r in _read_records(session, campaign, stale)}
                known = _Known(digest, versions, {run: read[run] for run in versions})
            self._make_room(len(known.records))
            self._campaigns[campaign.id] = known
            return list(known.records.values())

    def _make_room(self, runs: int) -> None:
        held = self._campaigns
        while held and runs + sum(len(known.records) for known in held.values()) > MAX_RUNS_ASKED:
            held.popitem(last=False)


def _read_records(
    session: Session, campaign: CampaignRow, ids: Sequence[int]
) -> Iterator[RunRecord]:
    for start in range(0, len(ids), _BATCH):
        rows = _runs_with_last_attempts(session, ids[start : start + _BATCH])
        metrics = _metrics(session, [row.attempt for row in rows if row.state is row.ended_as])
        for row in rows:
            yield _record(campaign, row, metrics.get(row.attempt, {}))


def _runs_with_last_attempts(session: Session, ids: Sequence[int]) -> Sequence[Row[Any]]:
    run, attempt, other = RunRow, AttemptRow, aliased(AttemptRow)
    last = select(func.max(other.number)).where(other.run_id == run.id).scalar_subquery()
    columns: list[Any] = [
        *(run.id, run.state, run.cell, run.repeat, run.commit, StageRow.experiment),
        *(attempt.id.label("attempt"), attempt.state.label("ended_as"), attempt.placements),
        *(attempt.boot, attempt.software, attempt.finished_at, LeaseRow.host_name),
    ]
    found = (
        select(*columns)
        .select_from(run)
        .join(StageRow)
        .outerjoin(attempt, (attempt.run_id == run.id) & (attempt.number == last))
        .outerjoin(LeaseRow, LeaseRow.id == attempt.lease_id)
    )
    return session.connection().execute(found.where(run.id.in_(ids))).all()


def _metrics(session: Session, attempts: Sequence[int]) -> dict[int, dict[str, Reading]]:
    m = MetricRow
    rows = select(m.attempt_id, m.name, m.value, m.unit, m.origin).where(m.attempt_id.in_(attempts))
    found: dict[int, dict[str, Reading]] = defaultdict(dict)
    for attempt, name, value, unit, origin in session.connection().execute(rows.order_by(m.id)):
        found[attempt][sys.intern(name)] = Reading(value, sys.intern(unit), origin)
    return found


def _record(campaign: CampaignRow, row: Row[Any], metrics: dict[str, Reading]) -> RunRecord:
    ended = row.state.ended and row.state is row.ended_as
    placements: tuple[Placement, ...] = row.placements if ended else ()
    factors: dict[str, JsonValue] = {
        # Built from the campaign's own, so that long commands are not held once for each run.
        **parameter_factors(params_of(campaign.spec, row.cell)),
        **{factor_name(key): value for key, value in row.cell.items()},
        "campaign": campaign.spec.name,
        "campaign_id": campaign.id,
        "experiment": row.experiment,
        "commit": row.commit,
        "host": row.host_name if ended else None,
        **{
            fact: ",".join(filter(None, (getattr(placement, key) for placement in placements)))
            or None
            for fact, key in _PLACEMENT_FACTS.items()
        },
        "repeat": row.repeat,
        "run": row.id,
    }
    return RunRecord.model_construct(
        id=row.id,
        campaign_id=campaign.id,
        state=row.state.value,
        boot=row.boot.id if ended and row.boot else None,
        factors=factors,
        metrics=metrics,
        software=row.software if ended else {},
        finished_at=row.finished_at if ended else None,
    )
