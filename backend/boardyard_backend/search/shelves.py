# SPDX-License-Identifier: Apache-2.0
"""Where each kind of thing is looked for."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import func, or_, select, true
from sqlalchemy.orm import Session

from boardyard_backend.farm.boards import all_boards
from boardyard_backend.overview import mentions
from boardyard_backend.paging import page_of
from boardyard_backend.search.words import Condition, id_in, in_json, in_text, is_id
from boardyard_backend.store.account_tables import UserRow
from boardyard_backend.store.columns import text_at
from boardyard_backend.store.result_tables import ReportRow
from boardyard_backend.store.schedule_tables import ScheduleRow
from boardyard_backend.store.tables import (
    ArtifactRow,
    AttemptRow,
    CampaignRow,
    ImageRow,
    RunRow,
    SeatRow,
    StageRow,
)
from boardyard_schemas.campaigns.status import CampaignState
from boardyard_schemas.overview import Matches, Mention, Subject
from boardyard_schemas.runs import RunState


@dataclass(frozen=True)
class Shelf:
    subject: Subject
    table: Any
    has: Callable[[str], Condition]
    mention: Callable[[Any], Mention]
    only: Condition | None = None

    def find(self, session: Session, words: Sequence[str], offset: int, limit: int) -> Matches:
        wanted = (true() if self.only is None else self.only, *map(self.has, words))
        # An id that is asked for comes before whatever merely has those digits.
        by_id = [is_id(word, self.table.id).desc() for word in words if id_in(word)]
        found = select(self.table).where(*wanted).order_by(*by_id, self.table.id.desc())
        rows, total = page_of(session, found, offset, limit)
        return Matches(subject=self.subject, items=tuple(map(self.mention, rows)), total=total)


def find_boards(session: Session, words: Sequence[str], offset: int, limit: int) -> Matches:
    """Not in SQL, which does not hold a board's state."""
    found = []
    for board in all_boards(session):
        tags = (f"{key}={value}" for key, value in board.tags.items())
        text = " ".join([board.name, board.kind, board.host, board.state, *tags]).casefold()
        if all(word.casefold() in text for word in words):
            found.append(mentions.of_board(board))
    return Matches(subject="board", items=tuple(found[offset : offset + limit]), total=len(found))


def _campaign_has(word: str) -> Condition:
    fields = ("name", "description", "experiment", "commit")
    return or_(
        is_id(word, CampaignRow.id),
        in_text(word, *(text_at(CampaignRow.spec, field) for field in fields)),
        CampaignRow.state.in_([state for state in CampaignState if state == word.lower()]),
        CampaignRow.owner_id.in_(select(UserRow.id).where(in_text(word, UserRow.name))),
    )


def _run_has(word: str) -> Condition:
    named = select(CampaignRow.id).where(in_text(word, text_at(CampaignRow.spec, "name")))
    leases = select(SeatRow.lease_id).where(func.lower(SeatRow.board_name) == word.lower())
    attempts = or_(in_text(word, AttemptRow.message), AttemptRow.lease_id.in_(leases))
    return or_(
        is_id(word, RunRow.id),
        RunRow.state.in_([state for state in RunState if state == word.lower()]),
        RunRow.stage_id.in_(select(StageRow.id).where(StageRow.campaign_id.in_(named))),
        RunRow.attempts.any(attempts),
        in_json(word, RunRow.cell),
        true() if word.lower() == "run" else in_text(word, RunRow.commit),
    )


def _recording_has(word: str) -> Condition:
    about = (text_at(ArtifactRow.contents, "summary", key) for key in ("device", "system"))
    return is_id(word, ArtifactRow.id) | in_text(word, ArtifactRow.name, *about)


SHELVES = (
    Shelf("campaign", CampaignRow, _campaign_has, mentions.of_campaign),
    Shelf("run", RunRow, _run_has, mentions.of_run),
    Shelf(
        "recording",
        ArtifactRow,
        _recording_has,
        mentions.of_artifact,
        only=ArtifactRow.kind == "recording",
    ),
    # A run's trace is found by its run: their names are all alike.
    Shelf(
        "trace",
        ArtifactRow,
        lambda word: in_text(word, ArtifactRow.name),
        mentions.of_artifact,
        only=(ArtifactRow.kind == "trace") & ArtifactRow.importer_id.is_not(None),
    ),
    Shelf(
        "image",
        ImageRow,
        lambda word: (
            in_text(word, ImageRow.name)
            | (ImageRow.digest.startswith(word, autoescape=True) & (len(word) >= 8))
        ),
        mentions.of_image,
    ),
    Shelf(
        "report",
        ReportRow,
        lambda word: in_text(word, ReportRow.name, ReportRow.description),
        mentions.of_report,
    ),
    Shelf(
        "schedule",
        ScheduleRow,
        lambda word: in_text(word, text_at(ScheduleRow.spec, "name")),
        mentions.of_schedule,
    ),
)
