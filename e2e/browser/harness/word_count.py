# SPDX-License-Identifier: Apache-2.0
"""A user's own experiment, with a parameter of each kind that the console's form knows."""

from collections.abc import Mapping
from enum import StrEnum
from typing import ClassVar

from pydantic import Field

from boardyard_lab.errors import LabError
from boardyard_workers.experiments import (
    BoardNeeds,
    Experiment,
    InputFile,
    Model,
    Origin,
    RunContext,
)


class Case(StrEnum):
    EXACT = "exact"
    FOLDED = "folded"


class Lengths(Model):
    shortest: int = Field(default=1, ge=1, le=20)
    longest: int | None = None


class WordCountParams(Model):
    text: str = Field(default="", json_schema_extra={"format": "multiline"})
    document: InputFile | None = None
    """Counted instead of the text."""
    case: Case = Case.EXACT
    distinct: bool = False
    lengths: Lengths = Lengths()
    ignored: list[str] = Field(default=[])
    weights: dict[str, float] = Field(default={})
    span: tuple[int, int] = (0, 100_000)
    """The positions of the words to count."""


class WordCount(Experiment[WordCountParams]):
    """Counts words on the lab host."""

    params = WordCountParams
    roles: ClassVar[Mapping[str, BoardNeeds]] = {}

    def run(self, context: RunContext, params: WordCountParams) -> None:
        text = context.fetch(params.document).read_text() if params.document else params.text
        if not text:
            raise LabError("There is nothing to count.")
        with context.step("Count"):
            for line in text.splitlines():
                context.log(line)
            folded = text.casefold() if params.case is Case.FOLDED else text
            words = [
                word
                for word in folded.split()[slice(*params.span)]
                if params.lengths.shortest <= len(word) <= (params.lengths.longest or len(word))
                and word not in params.ignored
            ]
            counted = set(words) if params.distinct else words
            total = sum(params.weights.get(word, 1) for word in counted)
            context.metric("count", total, "words", Origin.MEASURED)
