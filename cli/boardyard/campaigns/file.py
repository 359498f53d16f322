# SPDX-License-Identifier: Apache-2.0
"""A campaign file on the user's disk, with the files that its parameters name."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from boardyard_lab.commits import commit_of
from boardyard_schemas.campaigns.checks import check_campaign
from boardyard_schemas.campaigns.spec import CampaignSpec, Extension, Sweep
from boardyard_schemas.campaigns.status import CampaignDetail, Forecast
from boardyard_schemas.client import Client
from boardyard_schemas.experiments import ExperimentInfo, file_reference, parse_file_reference
from boardyard_schemas.problems import BadInputError, FieldPath, suggest
from boardyard_schemas.schedules import (
    NewSchedule,
    ScheduleDetail,
    ScheduleRules,
    Timing,
    TimingPreview,
)
from boardyard_schemas.yaml_files import YamlDocument
from boardyard_workers.catalog import shipped_campaigns


class CampaignFile:
    """Every problem that it raises names the file, the line and the field."""

    def __init__(self, name_or_path: str) -> None:
        self.path = _find(name_or_path)
        self._document = YamlDocument.read(self.path)
        self.spec = self._document.validate(CampaignSpec)
        self.commit = self.spec.commit or commit_of(self.path)

    def check(self, experiments: Mapping[str, ExperimentInfo]) -> dict[FieldPath, Path]:
        """Returns the local files that must be uploaded, by their place in the campaign."""
        files = {}
        with self._locating():
            for place, given in check_campaign(self.spec, experiments).items():
                if parse_file_reference(given) is None:
                    files[place] = self.path.parent / Path(given).expanduser()
                    if not files[place].is_file():
                        fix = "Give its path from the campaign file's folder."
                        raise BadInputError.at(place, f"There is no file {files[place]}.", fix)
        return files

    def forecast(self, client: Client) -> Forecast:
        spec = self._uploaded(client)
        with self._locating():
            return client.post("/campaigns/forecast", spec, Forecast)

    def launch(self, client: Client, *, trial: bool = False) -> CampaignDetail:
        spec = self._uploaded(client).model_copy(update={"commit": self.commit})
        with self._locating():
            return client.post(
                "/campaigns?trial=true" if trial else "/campaigns", spec, CampaignDetail
            )

    def extend(self, client: Client, campaign_id: int) -> CampaignDetail:
        """New cells must be comparable with the old, so only the sweep may have changed."""
        spec = self._uploaded(client)
        old = client.get(f"/campaigns/{campaign_id}", CampaignDetail).spec
        with self._locating():
            for key, value in spec:
                if key not in Extension.model_fields and value != getattr(old, key):
                    message = f"This differs from campaign {campaign_id}'s."
                    fix = "Change only matrix, cases, exclude and repeats, or run a new campaign."
                    raise BadInputError.at((key,), message, fix)
            sweep = {key: getattr(spec, key) for key in Sweep.model_fields}
            extension = Extension(**sweep, commit=self.commit)
            return client.post(f"/campaigns/{campaign_id}/extend", extension, CampaignDetail)

    def schedule(self, client: Client, rules: ScheduleRules) -> ScheduleDetail:
        # The timing is checked apart, as its faults are not the file's.
        client.post("/schedules/preview", Timing(cron=rules.cron, zone=rules.zone), TimingPreview)
        new = NewSchedule(campaign=self._uploaded(client), rules=rules)
        try:
            return client.post("/schedules", new, ScheduleDetail)
        except BadInputError as error:
            in_file = [p.model_copy(update={"path": p.path[1:]}) for p in error.problems]
            raise self._document.locate(in_file) from error

    def _uploaded(self, client: Client) -> CampaignSpec:
        experiments = client.get("/experiments", list[ExperimentInfo])
        spec = self.spec.model_dump()
        for place, path in self.check({info.name: info for info in experiments}).items():
            _replace(spec, place, file_reference(client.upload(path).sha256, path.name))
        return CampaignSpec.model_validate(spec)

    @contextmanager
    def _locating(self) -> Iterator[None]:
        try:
            yield
        except BadInputError as error:
            raise self._document.locate(error.problems) from error


def _find(name_or_path: str) -> Path:
    path, shipped = Path(name_or_path), shipped_campaigns()
    if path.is_file() or "/" in name_or_path:
        return path
    if (name := name_or_path.removesuffix(".yaml")) in shipped:
        return shipped[name]
    message = "There is no such file, and no shipped campaign of that name."
    raise BadInputError.at((), message, suggest(name, shipped), name_or_path)


def _replace(document: Any, place: FieldPath, value: str) -> None:
    for step in place[:-1]:
        document = document[step]
    document[place[-1]] = value
