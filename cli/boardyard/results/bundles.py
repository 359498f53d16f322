# SPDX-License-Identifier: Apache-2.0
"""A bundle, opened with no lab."""

from collections.abc import Iterator
from pathlib import Path

from boardyard.results.displays import Display
from boardyard.results.exports import Export, Exportable, Place, bundle_of, unpacked
from boardyard.results.queries import Results
from boardyard.results.reports import named
from boardyard.results.sources import BundledRuns
from boardyard_backend.publishing.bundle_reading import read_bundle
from boardyard_schemas.analysis.reports import FrozenReport, Template


class Bundle(Exportable):
    """`bundle[name]` is an item as it was frozen. Iterating gives the names."""

    def __init__(self, report: FrozenReport) -> None:
        self.name = report.name
        self._report = report
        self._items = {item.name: item for item in report.items}

    def __repr__(self) -> str:
        return f"<Bundle {self.name}: {', '.join(self)}>"

    def __iter__(self) -> Iterator[str]:
        return iter(self._items)

    def __getitem__(self, name: str) -> Display:
        item = named(name, self._items, self.name)
        return Display(item, BundledRuns(item))

    def results(self, name: str) -> Results:
        """An item's frozen runs, to ask other questions of."""
        return Results(f"{self.name}, {name}", BundledRuns(named(name, self._items, self.name)))

    def _export(self, template: Template, *, anonymous: bool) -> Export:
        bundle = bundle_of(self._report, template, anonymous=anonymous)
        return Export(f"report {self.name}", bundle, unpacked(bundle))


def open_bundle(path: Place) -> Bundle:
    """Checks the zip against its checksums, and runs none of its code."""
    return Bundle(read_bundle(Path(path).expanduser()))
