# SPDX-License-Identifier: Apache-2.0
"""Runs to ask questions of."""

from typing import TYPE_CHECKING, Unpack

from boardyard.results.displays import Display, usable_name
from boardyard.results.exports import Export, Exportable, bundle_of, report_of, unpacked
from boardyard.results.link import PATIENCE_S
from boardyard.results.options import Options, checked, exhibit_from, laid_out
from boardyard.results.sources import LabRuns, Runs
from boardyard_schemas.analysis.exhibits import Exhibit, Kind
from boardyard_schemas.analysis.reports import Template
from boardyard_schemas.problems import BadInputError, suggest

if TYPE_CHECKING:
    import pyarrow as pa

_CAMPAIGN_FILES = ("results.json", "runs.csv", "summary.csv")


class Results(Exportable):
    """Of some campaigns as they are at each call, or of the runs frozen in a report's item."""

    def __init__(self, name: str, runs: Runs) -> None:
        self._name = name
        self._runs = runs

    def __repr__(self) -> str:
        return f"<Results of {self._name}>"

    def runs(self) -> "pa.Table":
        """A row for each metric of each run. `counts` is true of those that statistics use."""
        from boardyard.results.frames import runs_table

        return runs_table(self._runs.dataset())

    def samples(self, metric: str) -> "pa.Table":
        """A row for each sample of the runs that count."""
        from boardyard.results.frames import samples_table

        item = self._runs.freeze("samples", checked(Exhibit, kind="cdf", metrics=[metric]))
        return samples_table(item.data, metric)

    def table(self, *metrics: str, **options: Unpack[Options]) -> Display:
        return self._display("table", metrics, options)

    def figure(self, kind: Kind, *metrics: str, **options: Unpack[Options]) -> Display:
        """`kind` is bar, line, scatter, cdf, heatmap or trace."""
        return self._display(kind, metrics, options)

    def number(self, metric: str, **options: Unpack[Options]) -> Display:
        """One cell, which a paper uses through a macro."""
        return self._display("number", (metric,), options)

    def defaults(self) -> list[str]:
        """The names of the exhibits that the experiment brings. The first is its answer."""
        return list(self._runs.exhibits())

    def default(self, which: str | None = None, /, **options: Unpack[Options]) -> Display:
        """One of those, or else the first, with any options changed."""
        exhibits = self._runs.exhibits()
        if not exhibits:
            message = f"No run of {self._name} has passed with a metric."
            raise BadInputError.at((), message, "Wait for one, or choose another campaign.")
        if (which := which or next(iter(exhibits))) not in exhibits:
            message = f"There is no default exhibit '{which}'."
            raise BadInputError.at(("name",), message, suggest(which, exhibits))
        exhibit = exhibit_from(dict(exhibits[which]), options)
        return Display(self._runs.freeze(options.get("name", which), exhibit), self._runs)

    def _display(self, kind: Kind, metrics: tuple[str, ...], options: Options) -> Display:
        exhibit = exhibit_from({"kind": kind, "metrics": metrics}, options)
        name = options.get("name", usable_name("-".join(metrics)) or kind)
        with self._runs.open():
            if kind != "number" and not options.keys() & {"rows", "columns"}:
                exhibit = laid_out(exhibit, self._runs.survey())
            item = self._runs.freeze(name, exhibit)
        return Display(item, self._runs, named="name" in options)

    def _export(self, template: Template, *, anonymous: bool) -> Export:
        runs, owner = self._runs, f"results {self._name}"
        with runs.open():
            if isinstance(runs, LabRuns) and len(runs.source.campaigns) == 1:
                return _of_campaign(runs, owner, template, anonymous=anonymous)
            items = [runs.freeze(name, exhibit) for name, exhibit in runs.exhibits().items()]
        bundle = bundle_of(report_of(self._name, items), template, anonymous=anonymous)
        return Export(owner, bundle, unpacked(bundle))


def _of_campaign(runs: LabRuns, owner: str, template: Template, *, anonymous: bool) -> Export:
    """Its raw results name people and hosts, so an anonymous export leaves them out."""
    path = f"/campaigns/{runs.source.campaigns[0]}"
    with runs.link.open() as client:
        bundle = client.read(
            f"{path}/bundle.zip", timeout_s=PATIENCE_S, template=template, anonymous=anonymous
        )
        names = () if anonymous else _CAMPAIGN_FILES
        raw = {name: client.read(f"{path}/{name}", timeout_s=PATIENCE_S) for name in names}
    return Export(owner, bundle, raw | unpacked(bundle))
