# SPDX-License-Identifier: Apache-2.0
"""What a run of the `enigma` experiment is given."""

from typing import Literal

from pydantic import Field

from boardyard_workers.experiments import InputFile, Model
from boardyard_workers.experiments.enigma.service import FileSystem
from boardyard_workers.experiments.enigma.workloads import WorkloadName


class EnigmaParams(Model):
    study: Literal["cost", "baseline", "observer", "faults"] = "cost"
    """Enigma's disk and delay; those of the workload's usual defence; how well a classifier finds
    the actual image; or what a cheating Linux and a failing card do."""
    workload: WorkloadName = "database"
    """Traced from a real program on the lab host. `trace` takes its place."""
    trace: InputFile | None = None
    """Your own program's segments, from `boardyard segments collect`."""
    file_system: FileSystem = "ext4"
    k: int = Field(5, ge=1, le=50)
    """How many images there are at least, the actual one included."""
    activities: int = Field(9, ge=1, le=1000)
    """For cost and baseline: each is timed beside the same with no protection."""
    shuffle_after: int = Field(5, ge=0)
    """Activities between shuffles, or 0 for none. The observer gets none."""
    library: int = Field(4096, ge=1, le=4096)
    """The most segments that the sybils have, from the trace's first half."""
    sybils: Literal["recorded", "random"] = "recorded"
    """As a control, they can make legal calls at random."""
    pad_percentile: int = Field(99, ge=0, le=100)
    """Of the card's delays, to which all are padded. With 0, none is."""
    trials: int = Field(1000, ge=10, le=10_000)
    """That the observer is tested on."""
    training_trials: int = Field(1000, ge=10, le=10_000)
    """That it learns from, on other disks."""
    faults: int = Field(20, ge=1, le=200)
    """Of each kind."""
    template_blocks: list[Literal[8, 32, 128]] = Field([8, 32, 128], min_length=1)
    """Sizes of the driverlet's templates, in sectors. They are recorded once in a boot."""
    seed: int = Field(1, ge=0)
