# SPDX-License-Identifier: Apache-2.0
"""Identifiers that end up in paths, queues and commands, and so have a strict form."""

import re
import unicodedata
from typing import Annotated

from pydantic import AfterValidator, Field, StringConstraints

_NAME = "[A-Za-z0-9][A-Za-z0-9_.-]{0,63}"


def _check_name(name: str) -> str:
    if not re.fullmatch(_NAME, name):
        raise ValueError(
            "This is not a usable name. "
            "Use up to 64 letters, digits, '_', '.' or '-', starting with a letter or digit."
        )
    return name


def _check_text(text: str) -> str:
    if any(unicodedata.category(character) in ("Cc", "Cs", "Zl", "Zp") for character in text):
        raise ValueError("This holds a line break or control character. Keep it to one line.")
    return text


Name = Annotated[
    str, AfterValidator(_check_name), Field(json_schema_extra={"pattern": f"^{_NAME}$"})
]
Title = Annotated[
    str,
    StringConstraints(min_length=1, max_length=200, strip_whitespace=True),
    AfterValidator(_check_text),
]
Sha256 = Annotated[str, StringConstraints(pattern="^[0-9a-f]{64}$")]
Id = Annotated[int, Field(ge=1, le=2**31 - 1)]
