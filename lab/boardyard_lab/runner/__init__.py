# SPDX-License-Identifier: Apache-2.0
"""The lab host's side of the on-board runner, whose source is in firmware/platform/runner."""

from boardyard_lab.runner.client import BoardFileError, Runner
from boardyard_lab.runner.events import Artifact, Event, Mark, Metric, Output, Sample
from boardyard_lab.runner.program import start_command

__all__ = [
    "Artifact",
    "BoardFileError",
    "Event",
    "Mark",
    "Metric",
    "Output",
    "Runner",
    "Sample",
    "start_command",
]
