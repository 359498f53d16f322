# SPDX-License-Identifier: Apache-2.0
"""What runs of the `sti-prepare` and `sti` experiments are given."""

from typing import Literal, Self

from pydantic import Field

from boardyard_workers.experiments import Model
from boardyard_workers.experiments.sti.preparation.recipe import FULL_BITS, Recipe

DEFAULT_MODEL = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
DEFAULT_BUFFER_MIB = 1.0

Method = Literal["load-exec", "std-pipeline", "preload", "sti"]
METHOD_NAMES: dict[Method, str] = {
    "load-exec": "Load&Exec",
    "std-pipeline": "StdPL",
    "preload": "Preload",
    "sti": "STI",
}
"""As the paper has them, and in its order."""


class PrepareParams(Model):
    model: str = Field(default=DEFAULT_MODEL, min_length=1, max_length=1000)
    """A BERT or DistilBERT classifier: its name on the Hugging Face hub, or a lab host's folder."""
    dataset: str = Field(default="sst2", min_length=1, max_length=1000)
    """A lab host's folder, a name under BOARDYARD_DATASETS or on the hub, or `sample`."""
    recipe: Recipe = Recipe()
    """How the model is cut, repaired and quantised."""


class StiParams(PrepareParams):
    method: Method = "sti"
    """STI, or a baseline: load and then execute; pipeline by layers; keep it all in memory."""
    bits: Literal[2, 3, 4, 5, 6, 32] | None = None
    """For the baselines: the bits of every shard. Without it, 32."""
    deadline_ms: float = Field(default=200, gt=0, le=3_600_000)
    buffer_mib: float | None = Field(default=None, ge=0, le=65_536)
    """For STI: the shards that stay in memory between inferences. Without it, 1."""
    flash_mb_s: float | None = Field(default=None, ge=0.1, le=100_000)
    """Slows reads to this speed. Without it, the board's storage sets the pace."""
    threads: int = Field(default=1, ge=1, le=64)
    """That compute. One more reads."""
    tokens: int = Field(default=128, ge=4, le=512)
    """The longest input for which the plan should keep its deadline."""
    sentences: int | None = Field(default=None, ge=1)
    """Scores only this many of the evaluation rows, chosen at random."""
    timed: int | None = Field(default=30, ge=1)
    """How many of those are streamed and timed. Without it, all are."""
    seed: int = 0
    """Of both choices."""

    def settled(self) -> Self:
        """Bits and buffer have no default in the schema, or a form would give all runs both."""
        buffer_mib = DEFAULT_BUFFER_MIB if self.buffer_mib is None else self.buffer_mib
        return self.model_copy(update={"bits": self.bits or FULL_BITS, "buffer_mib": buffer_mib})
