# SPDX-License-Identifier: Apache-2.0
"""The `driverlet-record` and `driverlet` experiments."""

from collections.abc import Mapping
from typing import ClassVar

from boardyard_workers.experiments import (
    BoardNeeds,
    CampaignResults,
    Experiment,
    MetricInfo,
    RunContext,
    Summary,
)
from boardyard_workers.experiments.driverlet.driverlet import Driverlet
from boardyard_workers.experiments.driverlet.media import DRIVES
from boardyard_workers.experiments.driverlet.params import RecordParams, StudyParams
from boardyard_workers.experiments.driverlet.study import Study
from boardyard_workers.experiments.driverlet.summary import summarize

_ROLES = {"main": BoardNeeds(kinds=("rpi3",), image="lab-driverlet")}
_TRIAL_REQUESTS = 20
_METRICS = {
    name: MetricInfo(unit=unit, description=description)
    for name, unit, description in [
        ("templates", "count", "Signed templates for requests, without the one that resets"),
        ("replayed_requests", "count", "In the secure world, at sectors never recorded"),
        ("mismatched_blocks", "count", "Read wrong, or wrong on the medium afterwards"),
        ("false_alarms", "count", "Requests that diverged with no fault injected"),
        ("replayer_bytes", "B", "Its code and constants, with the file reader but no cryptography"),
    ]
}


class DriverletRecord(Experiment[RecordParams]):
    """Records one kind of request from Linux's driver, derives and signs its template, and tries
    that in the secure world."""

    params = RecordParams
    roles: ClassVar[Mapping[str, BoardNeeds]] = _ROLES
    metrics: ClassVar[Mapping[str, MetricInfo]] = _METRICS

    def run(self, context: RunContext, params: RecordParams) -> None:
        drive = DRIVES[params.medium]
        driverlet = Driverlet.record(context, drive, [params.write], [params.blocks], params.seed)
        with Study(context, drive, driverlet, params.seed) as study:
            study.replay(_TRIAL_REQUESTS)
            study.conclude()

    def summarize(self, results: CampaignResults) -> Summary:
        return summarize(results)


class DriverletStudy(Experiment[StudyParams]):
    """Driverlets: are recorded drivers right at new addresses, safe under faults, and quick?"""

    params = StudyParams
    roles: ClassVar[Mapping[str, BoardNeeds]] = _ROLES
    metrics: ClassVar[Mapping[str, MetricInfo]] = _METRICS | {
        name: MetricInfo(unit="ratio", better="lower", description=description)
        for name, description in [
            (
                "latency_ratio_vs_native_sync",
                "SQLite's traces in a trustlet, over Linux with O_DSYNC",
            ),
            ("latency_ratio_vs_native_buffered", "The same over Linux with its page cache"),
            (
                "from_linux_ratio_vs_native_sync",
                "The first, with a switch of worlds for each request",
            ),
        ]
    }

    def run(self, context: RunContext, params: StudyParams) -> None:
        drive = DRIVES[params.medium]
        driverlet = Driverlet.record(context, drive, [False, True], params.sizes, params.seed)
        with Study(context, drive, driverlet, params.seed) as study:
            study.replay(params.requests)
            study.inject(params.faults)
            if params.medium == "sd" and 1 in params.sizes:
                study.keep_log()
            if params.rounds:
                study.race(params.rounds)
            study.conclude()

    def summarize(self, results: CampaignResults) -> Summary:
        return summarize(results)
