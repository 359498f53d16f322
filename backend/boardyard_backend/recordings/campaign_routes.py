# SPDX-License-Identifier: Apache-2.0
"""The recordings that a campaign has yielded."""

from fastapi import APIRouter

from boardyard_backend.accounts.access import PEOPLE_ONLY
from boardyard_backend.context import Reading, TheBackend, require
from boardyard_backend.paging import Limit, Offset
from boardyard_backend.recordings.of_campaigns import replayable_recordings
from boardyard_backend.recordings.views import recording_listing
from boardyard_backend.store.tables import CampaignRow
from boardyard_schemas.listings import Page
from boardyard_schemas.names import Id
from boardyard_schemas.recordings.listings import RecordingListing

router = APIRouter(tags=["recordings"], dependencies=PEOPLE_ONLY)


@router.get("/campaigns/{campaign_id}/recordings")
def list_campaign_recordings(
    campaign_id: Id, session: Reading, backend: TheBackend, offset: Offset = 0, limit: Limit = 50
) -> Page[RecordingListing]:
    """Those that would go into an image: of its passed runs, the newest of each name."""
    rows = replayable_recordings(session, require(session, CampaignRow, campaign_id).id)
    shown = rows[offset : offset + limit]
    return Page(items=tuple(recording_listing(backend, row) for row in shown), total=len(rows))
