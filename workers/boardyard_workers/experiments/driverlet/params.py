# SPDX-License-Identifier: Apache-2.0
"""What the driverlet experiments are given."""

from statistics import mean
from typing import Annotated, Self

from pydantic import Field, model_validator

from boardyard_workers.experiments import Model
from boardyard_workers.experiments.driverlet.media import MediumName

MOST_BLOCKS = 1024
_MOST_REPLAYED_BLOCKS = 262_144
"""What is read is held in the board's memory, and all of it in the judge's."""
Blocks = Annotated[int, Field(ge=1, le=MOST_BLOCKS)]


class RecordParams(Model):
    medium: MediumName = "sd"
    """The SD card or the USB stick."""
    write: bool = False
    """Whether the sample requests write or read."""
    blocks: Blocks = 8
    """Their size, in blocks of 512 bytes."""
    seed: int = 1
    """Chooses their sectors and data."""


class StudyParams(Model):
    medium: MediumName = "sd"
    """The SD card or the USB stick."""
    sizes: list[Blocks] = Field([1, 8, 32, 128, 256], min_length=1, max_length=15)
    """The reads and writes to record, in blocks."""
    requests: int = Field(600, ge=1, le=3000)
    """How many to replay, at sectors that were never recorded."""
    faults: int = Field(20, ge=0, le=200)
    """How often to pull the medium out, and how often to have a status read wrong."""
    rounds: int = Field(21, ge=0, le=50)
    """Of SQLite's traces through the driverlet and through Linux, in turn."""
    seed: int = 1
    """Chooses sectors, data and faults."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.faults and max(self.sizes) == 1:
            raise ValueError("One block has no middle to pull the medium in. Add a larger size.")
        if self.rounds and 1 not in self.sizes:
            raise ValueError("SQLite's requests cannot be split into these sizes. Add 1.")
        if self.requests > (most := int(_MOST_REPLAYED_BLOCKS / mean(set(self.sizes)))):
            raise ValueError(f"A run replays up to 128 MiB, which is {most} of these requests.")
        return self
