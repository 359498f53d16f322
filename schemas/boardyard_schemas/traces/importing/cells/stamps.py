# SPDX-License-Identifier: Apache-2.0
"""Dates and times of day, in their usual spellings."""

import re
from contextlib import suppress
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from boardyard_schemas.traces.importing.cells.numbers import bare

SECOND_NS = 10**9
HOUR_NS = 3600 * SECOND_NS
DAY_NS = 24 * HOUR_NS

_CLOCK = re.compile(
    r"(?<![\d:])(?P<first>\d{1,5}):(?P<second>[0-5]?\d)(?::(?P<third>[0-5]?\d|60))?"
    r"(?:[.,](?P<fraction>\d+)|:(?P<millis>\d{3}))?(?![\d:])\s?(?:(?P<half>[ap])\.?m\b\.?)?"
    r"\s?(?P<zone>(?:z|utc|gmt)\b)?\s?(?:(?P<sign>[+-])(?P<hours>\d\d):?(?P<minutes>\d\d)?)?"
)
_OTHER_CLOCKS = (  # 20250417T223108 and 2025-04-17_22-31-08
    (re.compile(r"^(\d{4})(\d\d)(\d\d)[t_ -](\d\d)(\d\d)(\d\d)"), r"\1-\2-\3 \4:\5:\6"),
    (re.compile(r"^(\d+[./-]\d+[./-]\d+)[t_ -](\d\d)[.-](\d\d)[.-](\d\d)"), r"\1 \2:\3:\4"),
)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_NUMERIC_DATE = re.compile(r"(\d{1,4})([./-]) ?(\d{1,2})\2 ?(\d{1,4})")
_DAYS = re.compile(r"(\d{1,4}) days?")
_EPOCH = date(1970, 1, 1).toordinal()


class Stamp(NamedTuple):
    days: tuple[int, ...]
    """Since 1970. Empty with no date; two, month first and day first, if it reads both ways."""
    clock_ns: int | None
    """Since midnight, in UTC if the stamp has a zone."""
    zoned: bool = False
    short: bool = False
    """Of two fields and no date. They are read as minutes and seconds, but may be hours."""


def read_stamp(cell: str) -> Stamp | None:
    text = bare(cell).lower()
    if len(text) > 60:
        return None
    if ":" not in text:
        for spelling, usual in _OTHER_CLOCKS:
            text = spelling.sub(usual, text)
    clock = _CLOCK.search(text)
    if clock is None:
        days = _read_date(text)
        return Stamp(days, None) if days else None
    rest = f"{text[: clock.start()].removesuffix('t')} {text[clock.end() :]}".strip(" ,_-")
    elapsed = _DAYS.fullmatch(rest)
    days = _read_date(" ".join(rest.split())) if rest and not elapsed else ()
    if text.startswith("-") or (rest and not days and not elapsed):
        return None
    short = clock["third"] is None and not days and not clock["half"]
    clock_ns = _clock_ns(clock, short) + (int(elapsed[1]) * DAY_NS if elapsed else 0)
    return Stamp(days, clock_ns, bool(clock["zone"] or clock["sign"]), short)


def _clock_ns(clock: re.Match[str], short: bool) -> int:
    hours, minutes, seconds = int(clock["first"]), int(clock["second"]), int(clock["third"] or 0)
    if short:
        hours, minutes, seconds = 0, hours, minutes
    if clock["half"]:
        hours = hours % 12 + (12 if clock["half"] == "p" else 0)
    if clock["sign"]:
        ahead = int(clock["hours"]) * 60 + int(clock["minutes"] or 0)
        minutes -= ahead if clock["sign"] == "+" else -ahead
    fraction = (clock["fraction"] or clock["millis"] or "")[:9].ljust(9, "0")
    return ((hours * 60 + minutes) * 60 + seconds) * SECOND_NS + int(fraction)


@lru_cache(maxsize=256)
def _read_date(text: str) -> tuple[int, ...]:
    days = []
    for year, month, day in _readings(text):
        with suppress(ValueError):
            found = date(int(year) + (2000 if len(year) == 2 else 0), int(month), int(day))
            if 1900 <= found.year < 2100:
                days.append(found.toordinal() - _EPOCH)
    return tuple(dict.fromkeys(days))


def _readings(text: str) -> list[tuple[str, str, str]]:
    if numeric := _NUMERIC_DATE.fullmatch(re.sub(r"^[a-z]{3,9},? | [a-z]{3,4}$", "", text)):
        first, _, second, third = numeric.groups()
        if len(first) == 4:
            return [(first, second, third)]
        return [(third, first, second), (third, second, first)]
    months = [word[:3] for word in re.findall("[a-z]+", text) if word[:3] in _MONTHS]
    numbers = re.findall(r"\d+", text)
    if len(months) != 1 or len(numbers) != 2 or len(text.split()) > 5:
        return []
    day, year = reversed(numbers) if len(numbers[0]) == 4 else numbers
    return [(year[:5], str(_MONTHS.index(months[0]) + 1), day[:3])]
