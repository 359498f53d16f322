# SPDX-License-Identifier: Apache-2.0
"""Where runs come from: a lab, or the frozen copy in a bundle."""

from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass

from boardyard.results.link import PATIENCE_S, Link
from boardyard.results.options import checked
from boardyard_backend.analysis.selection import frozen_for
from boardyard_backend.results.survey import survey
from boardyard_schemas.analysis.datasets import Dataset
from boardyard_schemas.analysis.exhibits import Exhibit
from boardyard_schemas.analysis.reports import FrozenItem
from boardyard_schemas.analysis.requests import NewItem, Source, Survey
from boardyard_schemas.campaigns.status import CampaignDetail
from boardyard_schemas.problems import BadInputError


@dataclass(frozen=True)
class LabRuns:
    link: Link
    source: Source

    def open(self) -> AbstractContextManager[object]:
        return self.link.open()

    def dataset(self) -> Dataset:
        with self.link.open() as client:
            return client.post("/results/dataset", self.source, Dataset, timeout_s=PATIENCE_S)

    def freeze(self, name: str, exhibit: Exhibit) -> FrozenItem:
        item = checked(NewItem, name=name, source=self.source, exhibit=exhibit)
        with self.link.open() as client:
            return client.post("/results/freeze", item, FrozenItem, timeout_s=PATIENCE_S)

    def survey(self) -> Survey:
        with self.link.open() as client:
            return client.post("/results/survey", self.source, Survey, timeout_s=PATIENCE_S)

    def exhibits(self) -> dict[str, Exhibit]:
        """One campaign's own, once it has them. Otherwise a table to start from."""
        with self.link.open() as client:
            if len(ids := self.source.campaigns) == 1 and (
                own := client.get(f"/campaigns/{ids[0]}", CampaignDetail).exhibits
            ):
                return own
            return {"metrics": table} if (table := self.survey().suggested) else {}


@dataclass(frozen=True)
class BundledRuns:
    item: FrozenItem

    def open(self) -> AbstractContextManager[object]:
        return nullcontext()

    def dataset(self) -> Dataset:
        return self.item.data

    def freeze(self, name: str, exhibit: Exhibit) -> FrozenItem:
        if exhibit.kind == "trace" and exhibit.cut != self.item.exhibit.cut:
            message = "A bundle holds only the part of a trace that its own figure shows."
            raise BadInputError.at(("kind",), message, "Use that item's default().")
        data = frozen_for(exhibit, self.item.data)
        return checked(
            FrozenItem, name=name, exhibit=exhibit, data=data, frozen_at=self.item.frozen_at
        )

    def survey(self) -> Survey:
        return survey(self.item.data)

    def exhibits(self) -> dict[str, Exhibit]:
        return {self.item.name: self.item.exhibit}


Runs = LabRuns | BundledRuns
