# SPDX-License-Identifier: Apache-2.0
"""The values of factors: as text, which is what tells them apart, and in order."""

import json
import math
import re
from collections.abc import Iterable, Sequence

from pydantic import JsonValue

from boardyard_schemas.analysis.datasets import Dataset
from boardyard_schemas.analysis.exhibits import Exhibit

UNSET = "(unset)"
_DIGITS = re.compile("([0-9]+)")
_NUMBER = re.compile(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?")


def text_of(value: JsonValue) -> str:
    """9, 9.0 and "9" are one value: a browser and a command line cannot tell them apart."""
    if type(value) is str:
        return value
    if type(value) is int or (type(value) is float and value.is_integer() and abs(value) < 1e16):
        return str(int(value))
    return UNSET if value is None else json.dumps(value, ensure_ascii=False, sort_keys=True)


def number_in(text: str) -> float | None:
    return float(text) if _NUMBER.fullmatch(text) and math.isfinite(float(text)) else None


def in_order(texts: Iterable[str], listed: Sequence[JsonValue] = ()) -> list[str]:
    """Numbers by size. Anything else as it is listed, and then with b2 before b10."""
    numbers = {text: number_in(text) for text in texts}
    if all(number is not None or text == UNSET for text, number in numbers.items()):
        return sorted(numbers, key=lambda text: (text == UNSET, numbers[text] or 0, text))
    return _as_listed(sorted(numbers, key=_naturally), listed)


def ranks(factor: str, texts: Iterable[str], exhibit: Exhibit, data: Dataset) -> dict[str, int]:
    ordered = in_order(texts, data.order.get(factor, ()))
    asked = exhibit.metrics if factor == "metric" else exhibit.where.get(factor, ())
    return {text: rank for rank, text in enumerate(_as_listed(ordered, asked))}


def _as_listed(texts: list[str], listed: Sequence[JsonValue]) -> list[str]:
    places = {text: place for place, text in enumerate(dict.fromkeys(map(text_of, listed)))}
    return sorted(texts, key=lambda text: places.get(text, len(places)))


def _naturally(text: str) -> tuple[bool, list[tuple[int, str]], str]:
    pieces = _DIGITS.split(text.casefold())
    keys = [(len(p.lstrip("0")), p.lstrip("0")) if n % 2 else (0, p) for n, p in enumerate(pieces)]
    return text == UNSET, keys, text
