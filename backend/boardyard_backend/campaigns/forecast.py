# SPDX-License-Identifier: Apache-2.0
"""How long runs will take and how much they will store, going by runs like them."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from math import ceil
from statistics import mean

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from boardyard_backend.builds.waits import built_first
from boardyard_backend.scheduling.matching import suits
from boardyard_backend.scheduling.pool import Pool
from boardyard_backend.store.columns import now, text_at
from boardyard_backend.store.files import ArtifactFiles
from boardyard_backend.store.tables import AttemptRow, CampaignRow, RolePlan, RunRow, StageRow
from boardyard_backend.store.upkeep_tables import RemovedArtifactRow
from boardyard_schemas.campaigns.matrix import board_group, cells
from boardyard_schemas.campaigns.spec import CampaignSpec
from boardyard_schemas.campaigns.status import Forecast
from boardyard_schemas.runs import RunState

_RUNS_CONSULTED = 50
_CAMPAIGNS_CONSULTED = 5


def forecast(
    session: Session, files: ArtifactFiles, spec: CampaignSpec, roles: Mapping[str, RolePlan]
) -> Forecast:
    planned = cells(spec)
    runs, at_once = len(planned) * spec.repeats, _at_once(session, spec.experiment, roles)
    if spec.same_board:
        at_once = min(at_once, len({board_group(spec, cell) for cell in planned}))
    duration_s = disk_bytes = None
    if past := _namesakes_attempts(session, spec):
        # Clean-up may have taken the files, but not the record of their sizes.
        removed = select(func.sum(RemovedArtifactRow.size))
        removed = removed.where(RemovedArtifactRow.attempt_id.in_([a.id for a in past]))
        stored = sum(files.size(artifact) for attempt in past for artifact in attempt.artifacts)
        disk_bytes = round(runs * (stored + (session.scalar(removed) or 0)) / len(past))
        duration_s = _duration_s(spec, len(planned), at_once, past) if at_once else None
    return Forecast(
        runs=runs,
        cells=len(planned),
        at_once=min(at_once, runs),
        duration_s=duration_s,
        disk_bytes=disk_bytes,
        based_on_runs=len(past),
        based_on_campaign=past[0].run.stage.campaign_id if past else None,
        builds=built_first(session, roles),
    )


def remaining_s(session: Session, campaign: CampaignRow, queued: int) -> float | None:
    """If the campaign keeps the boards that it has now. None while it has none, or no history."""
    attempts = select(AttemptRow.started_at).join(RunRow).join(StageRow)
    under_way = RunRow.state == RunState.RUNNING, AttemptRow.finished_at.is_(None)
    running = session.scalars(attempts.where(StageRow.campaign_id == campaign.id, *under_way)).all()
    if campaign.paused or not running or not (past := _namesakes_attempts(session, campaign.spec)):
        return None
    each_s = _mean_s(past)
    free_in_s = sorted(max(each_s - _seconds(start), 0) for start in running)
    rounds, last = divmod(queued + len(running) - 1, len(running))
    return free_in_s[last] + rounds * each_s


def _duration_s(spec: CampaignSpec, cells: int, at_once: int, past: Sequence[AttemptRow]) -> float:
    """Booting is counted apart, or a trial would say that every run boots."""
    boots = [attempt.boot for attempt in past if attempt.boot]
    boot_s = mean(boot.took_s for boot in boots) if boots else 0
    booting_s = sum(boot.took_s for boot in boots if boot.position == 1)
    rest_s = max(_mean_s(past) - booting_s / len(past), 0)
    runs = ceil(cells * spec.repeats / at_once)  # on each board
    sharing = {"run": 1, "cell": ceil(spec.repeats / at_once), "needed": runs}[spec.reboot]
    return runs * rest_s + ceil(runs / min(sharing, spec.runs_per_boot or sharing)) * boot_s


def _at_once(session: Session, experiment: str, roles: Mapping[str, RolePlan]) -> int:
    pool = Pool(session)
    hosts = pool.hosts(experiment)
    if not roles:
        return len(hosts)
    usable = [board for board in pool.free + pool.leased if board.host in hosts]
    # The host's own CPU and its virtual boards take turns, so they do not add up.
    loading = {b.host for b in usable if b.virtual and any(suits(b, p) for p in roles.values())}
    usable = [board for board in usable if not (board.is_host and board.host in loading)]
    suited = [{board.name for board in usable if suits(board, plan)} for plan in roles.values()]
    return min(*map(len, suited), len(set[str]().union(*suited)) // len(roles))


def _namesakes_attempts(session: Session, spec: CampaignSpec) -> Sequence[AttemptRow]:
    """The last passed runs of the newest campaign of this name and experiment that has any."""
    stages = (
        select(StageRow.id)
        .join(CampaignRow)
        .where(StageRow.experiment == spec.experiment)
        .where(text_at(CampaignRow.spec, "name") == spec.name)
    )
    for stage_id in session.scalars(
        stages.order_by(StageRow.id.desc()).limit(_CAMPAIGNS_CONSULTED)
    ):
        runs = select(RunRow.id).filter_by(stage_id=stage_id, state=RunState.PASSED)
        last = runs.order_by(RunRow.id.desc()).limit(_RUNS_CONSULTED)
        passed = select(AttemptRow).filter_by(state=RunState.PASSED)
        if attempts := session.scalars(passed.where(AttemptRow.run_id.in_(last))).all():
            return attempts
    return []


def _mean_s(attempts: Sequence[AttemptRow]) -> float:
    return mean(_seconds(attempt.started_at, attempt.finished_at) for attempt in attempts)


def _seconds(start: datetime | None, end: datetime | None = None) -> float:
    return ((end or now()) - start).total_seconds() if start else 0
