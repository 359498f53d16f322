# SPDX-License-Identifier: Apache-2.0
"""Freezes an exhibit's runs, and puts them in an item of a report."""

from dataclasses import dataclass
from datetime import datetime
from typing import Self

from fastapi import HTTPException
from sqlalchemy.orm import Session

from boardyard_backend.analysis import answer
from boardyard_backend.context import Backend
from boardyard_backend.results.frozen import store_dataset
from boardyard_backend.results.sources import data_for, runs_from
from boardyard_backend.store.columns import now
from boardyard_backend.store.result_tables import ItemRow, ItemSourceRow, ReportRow
from boardyard_schemas.analysis.datasets import Dataset
from boardyard_schemas.analysis.exhibits import Exhibit
from boardyard_schemas.analysis.reports import MAX_ITEMS
from boardyard_schemas.analysis.requests import Question


@dataclass(frozen=True)
class Freezing:
    """The slow part, done before the writer's turn is taken."""

    exhibit: Exhibit
    campaigns: tuple[int, ...]
    data_sha256: str
    runs: int
    passed: int
    excluded: dict[int, str]
    frozen_at: datetime

    @classmethod
    def asked(cls, backend: Backend, session: Session, question: Question) -> Self:
        runs = runs_from(backend, session, question.source)
        data = data_for(backend, session, runs, question.exhibit)
        at = runs.item.frozen_at if runs.item else now()
        return cls.of(backend, question.exhibit, data, runs.campaigns, at)

    @classmethod
    def of(
        cls,
        backend: Backend,
        exhibit: Exhibit,
        data: Dataset,
        campaigns: tuple[int, ...],
        at: datetime,
    ) -> Self:
        """Raises BadInputError unless the runs can make the exhibit."""
        cells = (cell for row in answer(exhibit, data).pivot.cells for cell in row)
        return cls(
            exhibit=exhibit,
            campaigns=campaigns,
            data_sha256=store_dataset(backend.blobs, data),
            runs=len({run for cell in cells for run in cell.runs + cell.baseline_runs}),
            passed=sum(run.state == "passed" for run in data.runs),
            excluded={exclusion.run: exclusion.reason for exclusion in data.exclusions},
            frozen_at=at,
        )

    def fill(self, item: ItemRow) -> None:
        for column in ("exhibit", "data_sha256", "runs", "passed", "excluded", "frozen_at"):
            setattr(item, column, getattr(self, column))
        item.sources = [
            ItemSourceRow(position=position, campaign_id=campaign)
            for position, campaign in enumerate(self.campaigns)
        ]

    def add_to(self, report: ReportRow, name: str) -> ItemRow:
        if len(report.items) >= MAX_ITEMS:
            raise HTTPException(409, f"A report may have {MAX_ITEMS} items. Start another.")
        check_name_is_free(report, name)
        self.fill(item := ItemRow(name=name))
        report.items.append(item)
        return item


def check_name_is_free(report: ReportRow, name: str, but_for: ItemRow | None = None) -> None:
    """Names become file names, which some systems do not tell apart by case."""
    for item in report.items:
        if item is not but_for and item.name.lower() == name.lower():
            raise HTTPException(409, f"This report already has '{item.name}'. Give another name.")
