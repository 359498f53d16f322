# SPDX-License-Identifier: Apache-2.0
"""Finds what the lab has that a frozen item has not."""

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from boardyard_backend.analysis.grouping import Groups
from boardyard_backend.analysis.selection import metrics_read, runs_used
from boardyard_backend.context import Backend
from boardyard_backend.results.datasets import dataset_of, exclusions_in
from boardyard_backend.results.frozen import stored_dataset
from boardyard_backend.store.columns import text_at
from boardyard_backend.store.result_tables import ItemRow
from boardyard_backend.store.tables import CampaignRow, RunRow, StageRow
from boardyard_schemas.analysis.datasets import Dataset
from boardyard_schemas.analysis.exhibits import Exhibit
from boardyard_schemas.analysis.requests import NewerCampaign, News
from boardyard_schemas.campaigns.matrix import trial_of
from boardyard_schemas.runs import RunState

_PASSED = select(RunRow.id).join(StageRow).where(RunRow.state == RunState.PASSED)


class NewsDesk:
    """Serves one request, in which many items ask about the same campaigns."""

    def __init__(self, backend: Backend, session: Session) -> None:
        self._backend = backend
        self._session = session
        self._marks: dict[tuple[int, ...], tuple[int, dict[int, str]]] = {}
        self._successors: dict[int, CampaignRow | None] = {}

    def news_of(self, item: ItemRow) -> News | None:
        if not item.campaigns:
            return None
        unchanged = self._mark(item.campaigns) == (item.passed, item.excluded)
        runs, exclusions = (0, 0) if unchanged else self._changes(item)
        newer = tuple(each for each in self.newer_campaigns(item) if each.id > item.passed_over)
        news = News(runs=runs, exclusions=exclusions, campaigns=newer)
        return news if runs or exclusions or newer else None

    def newer_campaigns(self, item: ItemRow) -> tuple[NewerCampaign, ...]:
        """Where the item has several of one name, the newest of them is the one replaced."""
        replaced = {
            newer.id: NewerCampaign(id=newer.id, name=newer.spec.name, replaces=campaign)
            for campaign in sorted(item.campaigns)
            if (newer := self._successor(campaign)) and newer.id not in item.campaigns
            if _wanted(item.exhibit, dataset_of(self._backend, self._session, [newer.id]))
        }
        return tuple(replaced.values())

    def _mark(self, campaigns: tuple[int, ...]) -> tuple[int, dict[int, str]]:
        """A passed run stays passed, so their number shows whether there are new ones."""
        if campaigns not in self._marks:
            passed = _PASSED.where(StageRow.campaign_id.in_(campaigns))
            count = self._session.execute(passed.with_only_columns(func.count())).scalar_one()
            excluded = {each.run: each.reason for each in exclusions_in(self._session, campaigns)}
            self._marks[campaigns] = count, excluded
        return self._marks[campaigns]

    def _changes(self, item: ItemRow) -> tuple[int, int]:
        live = dataset_of(self._backend, self._session, item.campaigns)
        frozen = stored_dataset(self._backend.blobs, item.data_sha256)
        then, now = (_wanted(item.exhibit, data) for data in (frozen, live))
        reasons = {exclusion.run: exclusion.reason for exclusion in live.exclusions}
        changed = sum(reasons.get(run) != item.excluded.get(run) for run in then)
        return len(now - then - reasons.keys()), changed

    def _successor(self, campaign_id: int) -> CampaignRow | None:
        if campaign_id not in self._successors:
            old = self._session.get_one(CampaignRow, campaign_id)
            namesakes = (
                select(CampaignRow)
                .where(CampaignRow.id > old.id, CampaignRow.owner_id == old.owner_id)
                .where(text_at(CampaignRow.spec, "name") == old.spec.name)
                .where(text_at(CampaignRow.spec, "experiment") == old.spec.experiment)
                .where(CampaignRow.finished_at.is_not(None), CampaignRow.cancelled.is_(False))
                .where(_PASSED.where(StageRow.campaign_id == CampaignRow.id).exists())
                .order_by(CampaignRow.id.desc())
            )
            whole = (new for new in self._session.scalars(namesakes) if not _is_trial(new))
            self._successors[campaign_id] = next(whole, None)
        return self._successors[campaign_id]


def _wanted(exhibit: Exhibit, data: Dataset) -> set[int]:
    """The runs that would count if none were excluded. A trace draws only each cell's first."""
    if exhibit.kind == "trace":
        groups = Groups(data, exhibit.where, exhibit.rows + exhibit.columns, ())
        excluded = {exclusion.run for exclusion in data.exclusions}
        drawn = {run.id for runs in groups.runs.values() for run in groups.counted(runs)[:1]}
        return drawn | {r.id for runs in groups.runs.values() for r in runs if r.id in excluded}
    metrics = set(metrics_read(exhibit))
    passed = (run for run in runs_used(exhibit, data.runs) if run.state == "passed")
    return {run.id for run in passed if not metrics.isdisjoint(run.metrics)}


def _is_trial(campaign: CampaignRow) -> bool:
    return campaign.spec.most_runs == 1 and campaign.spec == trial_of(campaign.spec)
