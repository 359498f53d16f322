# SPDX-License-Identifier: Apache-2.0
"""A lab, as a notebook sees it."""

from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path
from typing import Self

from boardyard import connection
from boardyard.campaigns.artifacts import export_artifacts
from boardyard.campaigns.finding import every, newest_named
from boardyard.results.comparing import Comparison, compare
from boardyard.results.exports import Place
from boardyard.results.link import PATIENCE_S, Link
from boardyard.results.options import checked
from boardyard.results.queries import Results
from boardyard.results.reports import Report
from boardyard.results.sources import LabRuns
from boardyard_schemas.analysis import requests
from boardyard_schemas.analysis.datasets import Dataset
from boardyard_schemas.campaigns.status import Campaign
from boardyard_schemas.client import Client
from boardyard_schemas.listings import Page
from boardyard_schemas.problems import BadInputError
from boardyard_schemas.runs import Run


class Lab:
    """Each call connects by itself. In a `with` block, calls share a connection and are quicker."""

    def __init__(self, link: Link) -> None:
        self._link = link
        self._held: list[AbstractContextManager[Client]] = []

    def __enter__(self) -> Self:
        held = self._link.open()
        held.__enter__()
        self._held.append(held)
        return self

    def __exit__(self, *_: object) -> None:
        self._held.pop().__exit__(None, None, None)

    def campaigns(self) -> list[Campaign]:
        """Newest first."""
        with self._link.open() as client:
            return list(every(client, "/campaigns", Page[Campaign]))

    def campaign(self, id_or_name: int | str) -> Campaign:
        """A name means the newest of that name."""
        return newest_named("campaign", id_or_name, self.campaigns())

    def results(self, campaign: int | str, *more: int | str) -> Results:
        """Of these campaigns together, each by id or as the newest of a name."""
        known = self.campaigns()
        found = {(c := newest_named("campaign", each, known)).id: c for each in (campaign, *more)}
        name = ", ".join(dict.fromkeys(each.name for each in found.values()))
        return Results(name, LabRuns(self._link, checked(requests.Source, campaigns=list(found))))

    def save_artifacts(self, campaign: int | str, out: Place) -> list[Path]:
        """Each run's logs, traces and files, into run-ID/. Returns those that were not there."""
        with self._link.open() as client:
            return list(
                export_artifacts(client, self.campaign(campaign).id, Path(out).expanduser())
            )

    def compare(self, first: int, second: int) -> Comparison:
        """What differs between two runs, and their metrics."""
        with self._link.open() as client:
            runs = [client.get(f"/runs/{run}", Run) for run in (first, second)]
            source = requests.Source(campaigns=tuple({run.campaign_id for run in runs}))
            question = requests.RunsQuestion(source=source, runs=tuple(run.id for run in runs))
            return compare(client.post("/results/runs", question, Dataset), *question.runs)

    def exclude(self, run: int, reason: str) -> None:
        """Leaves a run out of everyone's tables and figures, which then list the reason."""
        exclusion = checked(requests.NewExclusion, reason=reason)
        with self._link.open() as client:
            client.tell("PUT", f"/runs/{run}/exclusion", exclusion)

    def include(self, run: int) -> None:
        """Takes an exclusion back."""
        with self._link.open() as client:
            client.tell("DELETE", f"/runs/{run}/exclusion")

    def reports(self) -> list[requests.Report]:
        """Newest first."""
        with self._link.open() as client:
            return list(every(client, "/reports", Page[requests.Report]))

    def report(self, id_or_name: int | str) -> Report:
        return self._report(newest_named("report", id_or_name, self.reports()))

    def create_report(self, name: str, description: str = "") -> Report:
        new = checked(requests.NewReport, name=name, description=description)
        with self._link.open() as client:
            return self._report(client.post("/reports", new, requests.Report))

    def import_report(self, bundle: Place, name: str | None = None) -> Report:
        """Makes a report of a bundle, under its own name unless given another."""
        path = Path(bundle).expanduser()
        if not path.is_file():
            raise BadInputError.at((), "There is no such file.", "Give a bundle's zip.", str(path))
        with self._link.open() as client:
            asked = checked(requests.BundleImport, sha256=client.upload(path).sha256, name=name)
            try:
                made = client.post("/reports/import", asked, requests.Report, timeout_s=PATIENCE_S)
            except BadInputError as error:
                raise BadInputError(error.problems, str(path)) from error
        return self._report(made)

    def _report(self, listed: requests.Report) -> Report:
        return Report(self._link, listed.id, listed.name)


def connect(url: str | None = None, token: str | None = None) -> Lab:
    """To the lab at `url`; or else to the configured lab, or its data folder if none is running."""
    if url is None and token is None:
        return Lab(Link(partial(connection.connect, otherwise=connection.api_only)))
    return Lab(Link(partial(connection.lab_at, url or "", token or "", ("url", "token"))))
