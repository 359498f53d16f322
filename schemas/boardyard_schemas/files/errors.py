# SPDX-License-Identifier: Apache-2.0
"""How an import refuses a file."""

from collections.abc import Iterator
from contextlib import contextmanager

from boardyard_schemas.problems import BadInputError, Problem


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
