# SPDX-License-Identifier: Apache-2.0
"""The units of time, current, voltage and power, in their usual spellings."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from boardyard_schemas.traces.importing.models import ColumnRole


class Unit(NamedTuple):
    symbol: str
    role: ColumnRole
    size: float
    """In amperes, volts or watts, or for time in nanoseconds."""


_TIMES = (
    ("ns", 1, "nsec nanos nanosec nanosecond"),
    ("us", 1e3, "usec micros microsec microsecond"),
    ("ms", 1e6, "msec millis millisec millisecond"),
    ("s", 1e9, "sec second"),
    ("min", 60e9, "minute"),
    ("h", 3600e9, "hr hour"),
    ("d", 86400e9, "day"),
)
_BASES = (
    ("A", ColumnRole.CURRENT, "amp ampere ampère"),
    ("V", ColumnRole.VOLTAGE, "volt"),
    ("W", ColumnRole.POWER, "watt"),
)
# Case is not trusted: no board draws megawatts, but many headings are in capitals.
_PREFIXES = (
    ("k", "kilo", 1e3),
    ("", "", 1.0),
    ("m", "milli", 1e-3),
    ("u", "micro", 1e-6),
    ("n", "nano", 1e-9),
)


def _spellings() -> dict[str, Unit]:
    def plural(names: str) -> list[str]:
        return [name + ending for name in names.split() for ending in ("", "s")]

    units: dict[str, Unit] = {}
    for symbol, size, names in _TIMES:
        units |= dict.fromkeys([symbol, *plural(names)], Unit(symbol, ColumnRole.TIME, size))
    for base, role, names in _BASES:
        for short, long, size in _PREFIXES:
            spelt = [prefix + name for prefix in (short, long) for name in plural(names)]
            units |= dict.fromkeys([short + base.lower(), *spelt], Unit(short + base, role, size))
    return units


_UNITS = _spellings()


@lru_cache(maxsize=1024)
def find_unit(text: str) -> Unit | None:
    # "Âµ" is a micro sign that went from UTF-8 through Latin-1; U+FFFD is one that was lost.
    folded = unicodedata.normalize("NFKC", text.replace("Â", "").replace("Î¼", "u")).lower()
    folded = re.sub(r"[\s_.()\[\]-]", "", re.sub("[μ\ufffd]", "u", folded))
    return _UNITS.get(folded.removesuffix("dc"))


def symbols(role: ColumnRole) -> list[str]:
    return list(dict.fromkeys(unit.symbol for unit in _UNITS.values() if unit.role is role))
