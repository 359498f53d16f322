# SPDX-License-Identifier: Apache-2.0
"""Labelled sentences, and the names that data sets give to their columns."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from boardyard_schemas.problems import BadInputError, Problem

MAX_FILE_BYTES = 1 << 30

_TEXT_COLUMNS = (
    ("sentence1", "sentence2"),
    ("question1", "question2"),
    ("question", "sentence"),
    ("premise", "hypothesis"),
    ("#1 string", "#2 string"),
    ("text", "pair"),
    ("sentence",),
    ("text",),
)
_LABEL_COLUMNS = ("gold_label", "label", "is_duplicate", "quality")
_CLASS_NUMBER = re.compile(r"([0-9]{1,6})(\.0*)?")
_LINE_BREAKING = str.maketrans("\t\r\n", "   ")


class Row(NamedTuple):
    text: str
    pair: str | None
    label: int | str
    """A class's number, or its name in lower case."""


@dataclass(frozen=True)
class DataSet:
    source: str
    train: Sequence[Row]
    dev: Sequence[Row]


def refusal(source: object, message: str, fix: str, line: int | None = None) -> BadInputError:
    return BadInputError([Problem(line=line, message=message, fix=fix)], str(source))


def find_columns(names: Sequence[str]) -> tuple[int, ...]:
    """The places of the sentence, of any second one, and of the label. Empty if one is missing."""
    places = {name.strip().casefold(): place for place, name in enumerate(names)}
    texts = next((texts for texts in _TEXT_COLUMNS if places.keys() >= set(texts)), None)
    label = next((label for label in _LABEL_COLUMNS if label in places), None)
    return tuple(places[name] for name in (*texts, label)) if texts and label else ()


def no_columns(source: object, names: Sequence[str], line: int | None = None) -> BadInputError:
    found = ", ".join(repr(name[:30]) for name in names[:8])
    fix = "Name them 'sentence' and 'label', or 'sentence1', 'sentence2' and 'label'"
    return refusal(
        source,
        f"The columns of a text and its label are not among {found}.",
        f"{fix}, on the first line and with tabs between." if line else f"{fix}.",
        line,
    )


def row_of(*fields: str) -> Row:
    """From the fields that `find_columns` chose. Raises ValueError if the label is no class."""
    text, *pair, label = (field.translate(_LINE_BREAKING).strip() for field in fields)
    number = _CLASS_NUMBER.fullmatch(label)
    if not (number or label[:1].isalpha()):
        raise ValueError(f"The label {label[:30]!r} is not a class.")
    return Row(text, pair[0] if pair else None, int(number[1]) if number else label.casefold())


LABEL_FIX = "Give a class's number, from 0, or its name."
