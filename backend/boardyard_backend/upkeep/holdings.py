# SPDX-License-Identifier: Apache-2.0
"""Which rows hold which blobs and images, and why some must stay. Nothing else knows this."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from sqlalchemy import JSON, Column, Select, String, Text, case, cast, func, select, true
from sqlalchemy.orm import Session, aliased

from boardyard_backend.store.board_tables import CheckRow, ReservationRow
from boardyard_backend.store.build_tables import BuildRow
from boardyard_backend.store.columns import Document, now, text_at
from boardyard_backend.store.result_tables import ItemSourceRow
from boardyard_backend.store.schedule_tables import FiringRow
from boardyard_backend.store.schema import whole_schema
from boardyard_backend.store.tables import (
    ArtifactRow,
    AttemptRow,
    CampaignRow,
    ImageRow,
    RunRow,
    StageRow,
)
from boardyard_backend.store.upkeep_tables import PinRow
from boardyard_schemas.runs import RunState
from boardyard_schemas.storage import HoldingKind, KeptBecause

_HASH = re.compile("[0-9a-f]{64}")

_READ_BY_NAME = {"artifacts", "campaigns", "stages", "images"}
_ONLY_HISTORY = {
    *("runs", "attempts", "metrics", "leases", "seats"),
    *("exclusions", "firings", "audit_log", "removed_artifacts", "image_waits"),
    "devices",
}
_UNTIL_ENDED = {
    "reservations": ReservationRow.state != "ended",
    "builds": BuildRow.finished_at.is_(None),
    "checks": CheckRow.finished_at.is_(None),
}
_REASONS: dict[str, KeptBecause] = {
    "pins": "pinned",
    "report_items": "report",
    "schedules": "schedule",
}
"""A hash in any other table is "in use", so that a new table is safe before it is listed here."""


@dataclass
class Holding:
    """What goes or stays as one."""

    kind: HoldingKind | None
    """None for what is needed by rows that never go."""
    id: str
    name: str
    used_at: datetime
    kept: KeptBecause | None
    hashes: set[str] = field(default_factory=set)
    """Of blobs and of images."""
    rows: list[int] = field(default_factory=list)
    """The ids of its artifacts, or of the image."""


_CAMPAIGN_KEPT = case(
    (CampaignRow.id.is_(None), None),
    (CampaignRow.finished_at.is_(None), "unfinished"),
    (CampaignRow.id.in_(select(PinRow.campaign_id)), "pinned"),
    (CampaignRow.id.in_(select(ItemSourceRow.campaign_id)), "report"),
    (CampaignRow.id.in_(select(FiringRow.campaign_id).where(FiringRow.flagged)), "schedule"),
)
ARTIFACT_KEPT = case(
    (ArtifactRow.sha256.is_(None), "unfinished"),
    (ArtifactRow.id.in_(select(PinRow.artifact_id)), "pinned"),
    else_=_CAMPAIGN_KEPT,
)
"""Why an artifact must stay, or null. For `select_artifacts`."""


def select_artifacts(*columns: Any) -> Select[*tuple[Any, ...]]:
    """Each artifact, joined to its campaign if it has one. A console has its lease's."""
    leased = aliased(AttemptRow)
    first = select(func.min(leased.id)).where(leased.lease_id == ArtifactRow.lease_id)
    attempt_id = func.coalesce(ArtifactRow.attempt_id, first.scalar_subquery())
    return (
        select(*columns)
        .select_from(ArtifactRow)
        .outerjoin(AttemptRow, AttemptRow.id == attempt_id)
        .outerjoin(RunRow, RunRow.id == AttemptRow.run_id)
        .outerjoin(StageRow, StageRow.id == RunRow.stage_id)
        .outerjoin(CampaignRow, CampaignRow.id == StageRow.campaign_id)
    )


def survey(session: Session) -> list[Holding]:
    """A blob that none of these holds is unused."""
    holdings = [*_of_artifacts(session), *_of_other_tables(session)]
    holdings += _add_inputs(session, holdings)
    return [*holdings, *_of_images(session, holdings)]


def _of_artifacts(session: Session) -> list[Holding]:
    found: dict[tuple[HoldingKind, str, KeptBecause | None], Holding] = {}
    a = ArtifactRow
    rows = select_artifacts(
        *(a.id, a.kind, a.name, a.sha256, a.source_sha256),
        *(a.importer_id, a.board_name, a.created_at),
        *(CampaignRow.id.label("campaign"), CampaignRow.finished_at, ARTIFACT_KEPT.label("kept")),
    )
    for row in session.execute(rows.order_by(a.id)):
        kind: HoldingKind
        if row.campaign:
            kind, key, name = "campaign", str(row.campaign), ""
        elif row.importer_id:
            kind = "recording" if row.kind == "recording" else "import"
            key, name = str(row.id), row.name
        else:
            name = row.board_name or "builds"
            kind, key = "board", f"{name}/{row.created_at:%Y-%m-%d}"
        used_at = row.finished_at or row.created_at
        if (holding := found.get((kind, key, row.kept))) is None:
            holding = found[kind, key, row.kept] = Holding(kind, key, name, used_at, row.kept)
        holding.used_at = max(holding.used_at, used_at)
        holding.hashes.update(filter(None, (row.sha256, row.source_sha256)))
        holding.rows.append(row.id)
    return list(found.values())


def _add_inputs(session: Session, holdings: list[Holding]) -> list[Holding]:
    """A campaign's images and uploaded files go with its artifacts, unless it may need them.

    Returns the holdings of those that do.
    """
    with_artifacts = {h.id: h for h in holdings if h.kind == "campaign" and not h.kept}
    can_rerun = select(RunRow.id).where(RunRow.stage_id == StageRow.id)
    can_rerun = can_rerun.where(RunRow.state.in_(set(RunState) - {RunState.PASSED}))
    stages = select(
        *(CampaignRow.id, text_at(CampaignRow.spec, "name"), _CAMPAIGN_KEPT, can_rerun.exists()),
        cast(CampaignRow.spec, Text) + cast(StageRow.roles, Text),
    ).join_from(CampaignRow, StageRow)
    needs = []
    for campaign_id, name, kept, rerun, text in session.execute(stages):
        inputs = set(_HASH.findall(text))
        if holding := with_artifacts.get(str(campaign_id)):
            holding.name = name
            holding.hashes |= inputs
        if kept or rerun:
            needs.append(
                Holding("campaign", str(campaign_id), name, now(), kept or "rerun", inputs)
            )
    return needs


def _of_other_tables(session: Session) -> Iterator[Holding]:
    for name, table in whole_schema().tables.items():
        texts = [cast(column, Text) for column in table.columns if _can_hold_a_hash(column)]
        if texts and name not in _READ_BY_NAME | _ONLY_HISTORY:
            rows = session.execute(select(*texts).where(_UNTIL_ENDED.get(name, true())))
            cells = (cell for row in rows for cell in row if cell)
            hashes = {found for cell in cells for found in _HASH.findall(cell)}
            yield Holding(None, name, name, now(), _REASONS.get(name, "in use"), hashes)


def _can_hold_a_hash(column: Column[Any]) -> bool:
    return isinstance(column.type, String | JSON | Document)


def _of_images(session: Session, others: list[Holding]) -> Iterator[Holding]:
    """An image is as young as the last campaign that holds it, and stays if one of those does."""
    images = session.scalars(select(ImageRow).order_by(ImageRow.created_at, ImageRow.id)).all()
    digests = {image.digest for image in images}
    holders = defaultdict(list)
    for holding in others:
        for digest in holding.hashes & digests:
            holders[digest].append(holding)
    in_use = set(_bearers_of_names(images))
    for image in images:
        users = holders[image.digest]
        kept = next((user.kept for user in users if user.kept), None)
        kept = kept or ("in use" if image.id in in_use else None)
        used_at = max([image.created_at, *(user.used_at for user in users)])
        parts = {blob.sha256 for blob in image.parts.values()}
        yield Holding("image", image.digest, image.name, used_at, kept, parts, [image.id])


def _bearers_of_names(oldest_first: Sequence[ImageRow]) -> Iterator[int]:
    """A name means its newest image with no recordings, and belongs to the owner of its first."""
    namesakes = defaultdict(list)
    for image in oldest_first:
        namesakes[image.name].append(image)
    for same in namesakes.values():
        yield from [image.id for image in same if not image.recordings][-1:]
        if len({image.owner_id for image in same}) > 1:
            yield min(image.id for image in same)
