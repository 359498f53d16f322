# SPDX-License-Identifier: Apache-2.0
"""The console's front page."""

from collections.abc import Iterator

from fastapi import APIRouter
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from boardyard_backend.accounts.access import PEOPLE_ONLY
from boardyard_backend.campaigns.views import campaign_views
from boardyard_backend.context import Reading, TheBackend
from boardyard_backend.overview import mentions
from boardyard_backend.overview.troubles import troubles
from boardyard_backend.store.build_tables import BuildRow
from boardyard_backend.store.result_tables import ReportRow
from boardyard_backend.store.tables import ArtifactRow, CampaignRow, ImageRow
from boardyard_schemas.campaigns.status import CampaignState
from boardyard_schemas.overview import Mention, Overview
from boardyard_schemas.runs import RunState

router = APIRouter(tags=["lab"], dependencies=PEOPLE_ONLY)

_LISTED = 6
_RECENT_FILES = 20_000


@router.get("/overview")
def get_overview(session: Reading, backend: TheBackend) -> Overview:
    """What is running, what broke and what is new."""
    unfinished = CampaignRow.state.in_([state for state in CampaignState if not state.ended])
    waiting = CampaignRow.state == CampaignState.QUEUED
    running = select(CampaignRow).where(unfinished).order_by(waiting, CampaignRow.id.desc())
    builds = select(BuildRow).where(BuildRow.state.in_((RunState.QUEUED, RunState.RUNNING)))
    news = sorted(_news(session), key=lambda it: it.at.timestamp() if it.at else 0, reverse=True)
    return Overview(
        running=campaign_views(session, session.scalars(running.limit(_LISTED)).all()),
        unfinished=session.execute(select(func.count()).where(unfinished)).scalar_one(),
        building=tuple(
            map(mentions.of_build, session.scalars(builds.order_by(BuildRow.id).limit(_LISTED)))
        ),
        troubles=tuple(troubles(session, backend.room)),
        news=tuple(news[:_LISTED]),
    )


def _news(session: Session) -> Iterator[Mention]:
    passed = select(CampaignRow).filter_by(state=CampaignState.PASSED).limit(_LISTED)
    images = select(ImageRow).order_by(ImageRow.id.desc()).limit(_LISTED)
    reports = select(ReportRow).order_by(ReportRow.id.desc()).limit(_LISTED)
    # Importers have no index, and this is asked at every change.
    recent = ArtifactRow.id > select(func.max(ArtifactRow.id) - _RECENT_FILES).scalar_subquery()
    imports = select(ArtifactRow).where(recent, ArtifactRow.importer_id.is_not(None)).limit(_LISTED)
    yield from map(
        mentions.of_campaign, session.scalars(passed.order_by(CampaignRow.finished_at.desc()))
    )
    yield from map(mentions.of_image, session.scalars(images))
    yield from map(mentions.of_report, session.scalars(reports))
    yield from map(mentions.of_artifact, session.scalars(imports.order_by(ArtifactRow.id.desc())))
