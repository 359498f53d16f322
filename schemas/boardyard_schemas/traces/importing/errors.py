# SPDX-License-Identifier: Apache-2.0
"""A trace's own kind of refusal, and counts of what its import will warn of."""

from dataclasses import dataclass

from boardyard_schemas.problems import BadInputError
from boardyard_schemas.units import counted


class NoTimeBaseError(BadInputError):
    """Nothing says when the samples were taken. All else about the file is in order."""


@dataclass
class Tally:
    """How often something was met, and where first."""

    count: int = 0
    line: int = 0

    def add(self, count: int, line: int) -> None:
        self.line = self.line or line
        self.count += count

    def text(self, noun: str, place: str = "line") -> str:
        where = "at" if self.count == 1 else "from"
        return f"{counted(self.count, noun)} ({where} {place} {self.line})"
