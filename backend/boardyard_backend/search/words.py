# SPDX-License-Identifier: Apache-2.0
"""A query's words as conditions in SQL."""

import json
import re
from typing import Any

from sqlalchemy import SQLColumnExpression, Text, cast, false, or_
from sqlalchemy.sql.elements import ColumnElement

from boardyard_schemas.problems import BadInputError

MOST_WORDS = 8

Column = SQLColumnExpression[Any]
Condition = ColumnElement[bool]


def words_of(query: str) -> list[str]:
    words = query.replace("\0", " ").split()
    if len(words) > MOST_WORDS:
        raise BadInputError.at(("q",), f"This has over {MOST_WORDS} words.", "Leave some out.")
    return words


def id_in(word: str) -> int | None:
    number = re.fullmatch("#?([0-9]{1,9})", word)
    return int(number[1]) if number else None


def is_id(word: str, column: Column) -> Condition:
    return column == number if (number := id_in(word)) else false()


def in_text(word: str, *columns: Column) -> Condition:
    return or_(*(column.icontains(word, autoescape=True) for column in columns))


def in_json(word: str, column: Column) -> Condition:
    """KEY=VALUE finds a key that ends so, with just that value."""
    key, is_pair, value = (json.dumps(part)[1:-1] for part in word.partition("="))
    forms = [key + is_pair + value]
    if is_pair:
        forms += [f'{key}": {end}' for end in (f'"{value}"', f"{value},", f"{value}}}")]
    return or_(*(in_text(form, cast(column, Text)) for form in forms))
