# SPDX-License-Identifier: Apache-2.0
"""StreamBox-TZ's real programs in a folder of this machine, with no lab."""

import shutil
import subprocess

from boardyard_workers.experiments import Completed
from boardyard_workers.experiments.streambox.edge import Edge
from boardyard_workers.experiments.streambox.inputs import seeded_streams, workload_of
from boardyard_workers.experiments.streambox.operators import Operator
from boardyard_workers.experiments.streambox.params import StreamBoxParams
from boardyard_workers.experiments.streambox.program import build_program
from boardyard_workers.experiments.streambox.results import windows_of
from boardyard_workers.experiments.streambox.verifying.verdict import verify


class Folder:
    def __init__(self, path):
        self.path = path

    def execute(self, command):
        ended = subprocess.run(
            ["sh", "-c", command], cwd=self.path, capture_output=True, text=True, check=True
        )
        return Completed(ended.returncode, ended.stdout)

    def put(self, source, remote):
        shutil.copy(source, self.path / remote)

    def get(self, remote):
        return self.path / remote


def local_edge(folder, workload, program=None):
    return Edge(Folder(folder), str(program or build_program()), folder, workload)


def pipeline(*operators):
    """Each is a name, or a name and settings."""
    return [Operator(**each) if isinstance(each, dict) else Operator(op=each) for each in operators]


def benchmark(name, window_events=5000, **params):
    params = StreamBoxParams(benchmark=name, window_events=window_events, **params)
    return workload_of(params, seeded_streams(params))


def results_of(edge, place="native", **engine):
    """The outcome, the verdict and the windows of a stream that must go well."""
    outcome = edge.run(place, "secure", **engine)
    assert not outcome.complaint
    verdict = verify(outcome.messages(), edge.workload.plan, 60_000)
    assert not verdict.findings
    return outcome, verdict, windows_of(verdict.messages, edge.workload.plan)
