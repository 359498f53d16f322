# SPDX-License-Identifier: Apache-2.0
"""Gathers the dataset of some campaigns as they are now."""

from collections.abc import Iterable, Sequence

from pydantic import JsonValue
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from boardyard_backend.catalog.experiments import experiments_by_name
from boardyard_backend.context import Backend, require
from boardyard_backend.runs.views import exclusion_view
from boardyard_backend.store.tables import CampaignRow, ExclusionRow, ImageRow, RunRow, StageRow
from boardyard_schemas.analysis.datasets import (
    CampaignRecord,
    Dataset,
    Exclusion,
    ImageRecord,
    factor_name,
)
from boardyard_schemas.analysis.exhibits import Direction
from boardyard_schemas.analysis.requests import MAX_RUNS_ASKED
from boardyard_schemas.problems import BadInputError


def dataset_of(backend: Backend, session: Session, campaign_ids: Sequence[int]) -> Dataset:
    campaigns = [require(session, CampaignRow, each) for each in dict.fromkeys(campaign_ids)]
    runs = select(func.count(RunRow.id)).join(StageRow)
    count = session.execute(runs.where(StageRow.campaign_id.in_(campaign_ids))).scalar_one()
    if count > MAX_RUNS_ASKED:
        message = f"These campaigns have {count:,} runs, and the limit is {MAX_RUNS_ASKED:,}."
        raise BadInputError.at(("campaigns",), message, "Choose fewer.")
    stages = select(StageRow).where(StageRow.campaign_id.in_(campaign_ids)).order_by(StageRow.id)
    found = session.scalars(stages).all()
    return Dataset.model_construct(
        campaigns=tuple(map(_campaign_record, campaigns)),
        images=_images(session, found),
        runs=tuple(run for campaign in campaigns for run in backend.records.of(session, campaign)),
        exclusions=exclusions_in(session, campaign_ids),
        order=_order(campaigns),
        better=_directions(session, found),
    )


def exclusions_in(session: Session, campaign_ids: Sequence[int]) -> tuple[Exclusion, ...]:
    rows = select(ExclusionRow).join(RunRow).join(StageRow).order_by(ExclusionRow.run_id)
    found = session.scalars(rows.where(StageRow.campaign_id.in_(campaign_ids)))
    return tuple(map(exclusion_view, found))


def _campaign_record(campaign: CampaignRow) -> CampaignRecord:
    return CampaignRecord(
        id=campaign.id,
        name=campaign.spec.name,
        experiment=campaign.spec.experiment,
        owner=campaign.owner.name,
        created_at=campaign.created_at,
        spec=campaign.spec.model_dump(mode="json"),
    )


def _images(session: Session, stages: Iterable[StageRow]) -> tuple[ImageRecord, ...]:
    images = (plan.image for stage in stages for plan in stage.roles.values())
    names = {image.id: image.name for image in images if image}
    stored = select(ImageRow.digest, ImageRow.name, ImageRow.sources)
    rows = session.execute(stored.where(ImageRow.digest.in_(names)))
    sources = {(row.digest, row.name): row.sources for row in rows}
    return tuple(
        ImageRecord(id=digest, name=name, sources=sources.get((digest, name), {}))
        for digest, name in names.items()
    )


def _order(campaigns: Iterable[CampaignRow]) -> dict[str, tuple[JsonValue, ...]]:
    order: dict[str, list[JsonValue]] = {"campaign": []}
    for campaign in campaigns:
        order["campaign"].append(campaign.spec.name)
        for _, matrix in campaign.spec.matrices:
            for key, values in matrix.items():
                order.setdefault(factor_name(key), []).extend(values)
    return {factor: tuple(values) for factor, values in order.items()}


def _directions(session: Session, stages: Iterable[StageRow]) -> dict[str, Direction]:
    known = experiments_by_name(session)
    declared = (known[stage.experiment].metrics for stage in stages if stage.experiment in known)
    return {name: info.better for found in declared for name, info in found.items() if info.better}
