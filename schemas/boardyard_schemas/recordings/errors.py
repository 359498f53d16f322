# SPDX-License-Identifier: Apache-2.0
"""How a file that breaks its format is refused."""

from boardyard_schemas.problems import BadInputError, Problem


class DamageError(BadInputError):
    """`fault` is one of those in docs/formats/recording-format.md."""

    def __init__(
        self, fault: str, offset: int, message: str, source: str | None, fix: str | None = None
    ) -> None:
        text = f"At offset {offset} ({offset:#x}), {message}."
        super().__init__([Problem(message=text, fix=fix or "Use another copy.")], source)
        self.fault = fault
        self.offset = offset
