# SPDX-License-Identifier: Apache-2.0
"""What a preparation is given."""

import math
import random
from collections.abc import Sequence
from typing import Annotated, NamedTuple

from pydantic import Field

from boardyard_schemas.base import Model

FULL_BITS = 32
FEWEST_EXAMPLES = 24


class PreparationError(Exception):
    """Its message is for users."""


class Example(NamedTuple):
    text: str
    pair: str | None
    label: int


class Recipe(Model):
    widths: tuple[Annotated[float, Field(gt=0, le=1)], ...] = Field(
        (0.25, 0.5, 0.75, 1), max_length=16
    )
    """Parts of a layer that submodels may keep. The whole is always one of them."""
    bits: tuple[Annotated[int, Field(ge=2, le=6)], ...] = Field(
        (2, 3, 4, 5, 6), min_length=1, max_length=5
    )
    """What each shard is quantised to. It is kept at 32 bits too."""
    sentences: int = Field(2400, ge=FEWEST_EXAMPLES, le=20_000)
    """How many training rows are used. A sixth of them is held out, to judge submodels."""

    @property
    def fidelities(self) -> list[int]:
        return sorted({*self.bits, FULL_BITS})

    def shard_counts(self, heads: int) -> list[int]:
        return sorted({max(1, math.floor(part * heads + 0.5)) for part in (*self.widths, 1)})

    def choose(self, examples: Sequence[Example]) -> list[Example]:
        if len(examples) < FEWEST_EXAMPLES:
            fix = f"Give at least {FEWEST_EXAMPLES}."
            raise PreparationError(f"There are only {len(examples)} training rows. {fix}")
        return random.Random(0).sample(examples, min(self.sentences, len(examples)))
