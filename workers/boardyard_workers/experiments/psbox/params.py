# SPDX-License-Identifier: Apache-2.0
"""What a run of the `psbox` experiment is given."""

from collections.abc import Sequence
from typing import Literal

from pydantic import Field

from boardyard_schemas.runs import Run
from boardyard_workers.experiments import Model

App = Literal["gzip", "zstd", "waves", "upload", "lenet"]
Rival = Literal[
    "none",
    "xz",
    "sha256sum",
    "sort+zstd",
    "bursts",
    "nc",
    "httpd",
    "ping",
    "inferences",
    "inference-bursts",
]


class PsboxParams(Model):
    study: Literal["insulation", "confinement", "adaptation"] = "insulation"
    """Whether an app's energy depends on its rivals; who loses throughput; a power budget."""
    app: App = "gzip"
    """For insulation. upload is metered on the radio, lenet on the GPU, and the rest on the CPU."""
    rival: Rival = "none"
    """For insulation and adaptation. nc, httpd and ping use the radio, and inferences the GPU."""
    accounting: Literal["psbox", "usage-share"] = "psbox"
    """For insulation. usage-share uses no box, and divides each sample by use of the hardware."""
    balloons: bool = True
    """Off, a box sees everyone's power. This is the control."""
    instances: int = Field(4, ge=2, le=8)
    """For confinement: how many copies of one program run, with the one that enters its box."""
    budget_mw: float = Field(100, gt=0, le=10_000)
    """For adaptation: the CPU's power above idle that the app may draw."""


Runs = Sequence[tuple[PsboxParams, Run]]


def having(runs: Runs, **wanted: str) -> Runs:
    return [each for each in runs if wanted.items() <= each[0].model_dump().items()]
