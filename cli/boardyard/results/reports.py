# SPDX-License-Identifier: Apache-2.0
"""A lab's report: named tables, figures and numbers, each frozen to its runs."""

from collections.abc import Iterator, Mapping
from typing import TypeVar

from boardyard.results.displays import Display
from boardyard.results.exports import Export, Exportable, unpacked
from boardyard.results.link import PATIENCE_S, Link
from boardyard.results.queries import Results
from boardyard.results.sources import LabRuns
from boardyard_schemas.analysis.reports import Template
from boardyard_schemas.analysis.requests import Item, News, Refresh, ReportDetail, Source
from boardyard_schemas.problems import BadInputError, suggest

_T = TypeVar("_T")


class Report(Exportable):
    """`report[name]` is an item as it was frozen. Iterating gives the names."""

    def __init__(self, link: Link, report_id: int, name: str) -> None:
        self.id = report_id
        self.name = name
        self._link = link
        self._path = f"/reports/{report_id}"

    def __repr__(self) -> str:
        return f"<Report {self.id}: {self.name}>"

    def __iter__(self) -> Iterator[str]:
        return (item.name for item in self.detail().items)

    def __getitem__(self, name: str) -> Display:
        with self._link.open():
            item = self._item(name)
            runs = LabRuns(self._link, Source(item=item.id))
            return Display(runs.freeze(item.name, item.exhibit), runs)

    def detail(self) -> ReportDetail:
        """Its owner, its description and its items, as they are now."""
        with self._link.open() as client:
            return client.get(self._path, ReportDetail)

    def results(self, name: str) -> Results:
        """An item's frozen runs, to ask other questions of."""
        runs = LabRuns(self._link, Source(item=self._item(name).id))
        return Results(f"{self.name}, {name}", runs)

    def news(self) -> dict[str, News]:
        """For each item of which the lab has newer data, what that is."""
        return {item.name: item.news for item in self.detail().items if item.news}

    def add(self, name: str, display: Display, *, replace: bool = False) -> None:
        """Freezes it to the runs that the lab has now."""
        new = display._as_new_item(name)
        with self._link.open() as client:
            old = {item.name: item.id for item in self.detail().items}
            if replace and name in old:
                client.tell("PUT", f"{self._path}/items/{old[name]}", new, timeout_s=PATIENCE_S)
            else:
                client.tell("POST", f"{self._path}/items", new, timeout_s=PATIENCE_S)

    def refresh(self, *names: str, newer_campaigns: bool = False) -> list[str]:
        """Freezes these items again, or else all that have news. Returns their names.

        With `newer_campaigns`, each moves on to later campaigns of the same name. Without it,
        those are passed over, and stop being news.
        """
        request = Refresh(newer_campaigns=newer_campaigns)
        with self._link.open() as client:
            items = [self._item(name) for name in names]
            items = items or [item for item in self.detail().items if item.news]
            for item in items:
                path = f"{self._path}/items/{item.id}/refresh"
                client.tell("POST", path, request, timeout_s=PATIENCE_S)
        return [item.name for item in items]

    def remove(self, *names: str) -> None:
        """Removes these items."""
        with self._link.open() as client:
            for item in [self._item(name) for name in dict.fromkeys(names)]:
                client.tell("DELETE", f"{self._path}/items/{item.id}")

    def delete(self) -> None:
        """Deletes the whole report. Its campaigns stay, but clean-up no longer spares them."""
        with self._link.open() as client:
            client.tell("DELETE", self._path)

    def _item(self, name: str) -> Item:
        return named(name, {item.name: item for item in self.detail().items}, self.name)

    def _export(self, template: Template, *, anonymous: bool) -> Export:
        path = f"{self._path}/bundle.zip"
        with self._link.open() as client:
            bundle = client.read(path, timeout_s=PATIENCE_S, template=template, anonymous=anonymous)
        return Export(f"report {self.name}", bundle, unpacked(bundle))


def named(name: str, items: Mapping[str, _T], report: str) -> _T:
    if name not in items:
        fix = suggest(name, items) if items else "It has none yet."
        raise BadInputError.at((), f"The report '{report}' has no item '{name}'.", fix)
    return items[name]
