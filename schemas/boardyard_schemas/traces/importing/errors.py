# SPDX-License-Identifier: Apache-2.0
"""How an import refuses a file, and counts what it will warn of."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from boardyard_schemas.problems import BadInputError, Problem
from boardyard_schemas.units import counted


class NoTimeBaseError(BadInputError):
    """Nothing says when the samples were taken. All else about the file is in order."""


def refusal(message: str, fix: str, line: int | None = None) -> BadInputError:
    return BadInputError([Problem(line=line, message=message, fix=fix)])


def damaged(what: str, cause: object) -> BadInputError:
    return refusal(f"This {what} is damaged or cut short ({cause!s:.200}).", "Use another copy.")


@contextmanager
def naming(file_name: str) -> Iterator[None]:
    """Puts the file's name on a refusal that has none."""
    try:
        yield
    except BadInputError as error:
        if error.source is not None:
            raise
        raise type(error)(error.problems, file_name) from error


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
