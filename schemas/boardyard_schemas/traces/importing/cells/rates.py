# SPDX-License-Identifier: Apache-2.0
"""Reads a line that states a sample rate or interval."""

import re
from typing import NamedTuple

from boardyard_schemas.traces.importing.cells.units import find_unit
from boardyard_schemas.traces.importing.models import ColumnRole

_PACE = re.compile(
    r"(?:sampl[a-z]*[ _]?|^\W*(?=interval|rate))(?P<what>interval|period|rate|frequency)"
    r"""\s*(?:[(\[](?P<before>\w+)[)\]])?[\s:=,;|"']+"""
    r"(?P<digits>\d*[.,]?\d+(?:e[+-]?\d+)?)(?![., ]?\d)"
    r"""[\s,;|"]*(?P<after>[^\W\d][\w/]*)?""",
    re.IGNORECASE,
)
_RATE = re.compile(r"([kKM]?)(?i:hz|sps|sa?/s|samples/s\w*)?")


class StatedRate(NamedTuple):
    hz: float
    assumes_seconds: bool = False
    """It was given as an interval with no unit."""


def read_rate(line: str) -> StatedRate | None:
    if (match := _PACE.search(line[:300])) is None:
        return None
    amount, unit = float(match["digits"].replace(",", ".")), match["before"] or match["after"] or ""
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", match["digits"]) or not amount:
        return None  # "1,000" reads both ways
    if match["what"].lower() in ("rate", "frequency"):
        rate = _RATE.fullmatch(unit)
        return StatedRate(amount * {"": 1, "M": 1e6}.get(rate[1], 1e3)) if rate else None
    if (period := find_unit(unit or "s")) and period.role is ColumnRole.TIME:
        return StatedRate(1e9 / (amount * period.size), assumes_seconds=not unit)
    return None
