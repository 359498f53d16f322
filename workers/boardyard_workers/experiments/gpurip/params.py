# SPDX-License-Identifier: Apache-2.0
"""What the GPURip experiments are given."""

from typing import Literal, Self

from pydantic import Field, model_validator

from boardyard_workers.experiments import InputFile, Model

PlaceName = Literal["linux", "secure", "baremetal"]


class Replaying(Model):
    cap_mib: int = Field(96, ge=1, le=120)
    """The most GPU memory that a recording may map."""


class NetworkParams(Model):
    network: Literal["lenet", "squeezenet", "mobilenet"] = "lenet"
    """With seeded weights. `param` and `weights` take its place."""
    param: InputFile | None = None
    """Your own ncnn model's .param file."""
    weights: InputFile | None = None
    """Its .bin file."""
    input_shape: list[int] | None = Field(None, min_length=1, max_length=4)
    """Channels, height and width, if its Input layer does not say."""
    tolerance: float = Field(1e-4, gt=0)
    """The run fails if an output is further than this from that of ncnn on a CPU."""
    seed: int = Field(1, ge=0)
    """Chooses weights, inputs and faults."""

    @model_validator(mode="after")
    def _check_model(self) -> Self:
        if bool(self.param) != bool(self.weights):
            raise ValueError("A model of your own needs both param and weights.")
        if self.input_shape and not self.param:
            raise ValueError("input_shape is for a model of your own. Give param and weights.")
        return self


class RecordParams(NetworkParams, Replaying):
    granularity: Literal["network", "layer"] = "network"
    """What one recording holds."""
    rounds: int = Field(1, ge=1, le=25)
    """How often to start the full stack and the replayer, in turn."""
    timed: int = Field(10, ge=1, le=200)
    """Inferences that each makes in a round, after one to warm up."""


class StudyParams(RecordParams):
    places: list[PlaceName] = Field(["linux", "secure", "baremetal"], min_length=1, max_length=3)
    """Where to replay, on the board that has no GPU stack."""
    inputs: int = Field(100, ge=1, le=1000)
    """How many new random inputs each place gets."""
    faults: int = Field(20, ge=0, le=200)
    """How many corrupted page tables, lost interrupts and preemptions in mid-job, of each."""

    @model_validator(mode="after")
    def _check_places(self) -> Self:
        if self.granularity == "layer" and (self.faults or "baremetal" in self.places):
            raise ValueError(
                "Faults and bare metal need one recording of the whole network. "
                "Set faults to 0, and places to linux and secure."
            )
        if self.faults and set(self.places) == {"baremetal"}:
            raise ValueError(
                "Faults are injected in linux and secure. Add one, or set faults to 0."
            )
        return self


class ReplayParams(Replaying):
    recording: InputFile
    """A .rec file that this lab has signed."""
    inputs: InputFile
    """For each inference, the bytes of the recording's input buffers, end to end."""
    place: PlaceName = "linux"
    """A Linux process, the secure world or bare metal."""
