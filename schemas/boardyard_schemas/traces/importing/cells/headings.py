# SPDX-License-Identifier: Apache-2.0
"""Reads a column's heading: what it holds, in which unit, and of which rail."""

import re
from typing import NamedTuple

from boardyard_schemas.traces.importing.cells.units import Unit, find_unit
from boardyard_schemas.traces.importing.models import ColumnRole


class Meaning(NamedTuple):
    role: ColumnRole
    unit: Unit | None = None
    rail: str = ""
    """Empty if the heading names none."""


IGNORED = Meaning(ColumnRole.IGNORE)


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_WORDS = {
    ColumnRole.TIME: _set(
        "time times timestamp timestamps stamp t ts date elapsed epoch clock zeit zeitstempel "
        "uhrzeit datum temps tiempo tempo 时间 時間"
    ),
    ColumnRole.CURRENT: _set("current curr cur i strom courant corriente corrente 电流 電流"),
    ColumnRole.VOLTAGE: _set("voltage volt u spannung tension voltaje tensione 电压 電圧"),
    ColumnRole.POWER: _set("power pwr p leistung puissance potencia potenza 功率 電力"),
}
_FILLER = _set(
    "avg average mean rms raw filtered smoothed rolling dc reading value draw measured instant "
    "consumption usage now of"
)
_NOT_READINGS = _set(
    "min minimum max maximum peak pk limit lim cap set setpoint target threshold range offset "
    "error std stddev stdev sd variance p2p ripple factor state status mode delta diff dt interval "
    "step duration latency period apparent reactive temp temperature energy charge capacity "
    "percent pct dbm db j mj uj wh mwh kwh ah mah hz khz mhz ohm ohms"
)
_TERMINALS = _set("in out bus bat batt load supply")
_BRACKETED = re.compile(r"[(\[{<]([^()\[\]{}<>]*)[)\]}>]")
_WORD = re.compile(r"[^\W_]+")
_LONG = "current|voltage|power|timestamp|time"
_JOINS = re.compile(
    rf"(?<=[a-z\d])(?=[A-Z][a-z]{{2}})|(?<=[a-zA-Z]{{2}})(?=(?i:{_LONG}))"
    r"|(?<=\b[IVUP])(?=(?:\d+|bus|in|out|batt?|load|shunt|supply|set|lim|max|min|avg)\b)"
)
_WORD_AND_TAIL = re.compile(rf"({_LONG})(\d+|[mµμunk]?[avws])(?![^\W_])", re.IGNORECASE)
_PARTED_UNIT = re.compile(r"(?<![^\W_])([mµμunk])[ _.-]([avws])(?=\W*$)", re.IGNORECASE)
_DIGITAL = re.compile(r"\bD(\d{1,2}) ?(?:-|\.\.) ?D?(\d{1,2})\b|^D\d{1,2}$|\(logic\)$")


def words_of(heading: str) -> list[str]:
    return _WORD.findall(_spaced(heading).lower())


def read_heading(heading: str, unit_elsewhere: Unit | None = None) -> Meaning:
    """A unit outweighs a word, so `power (µA)` is a current."""
    if _DIGITAL.search(heading):
        return Meaning(ColumnRole.DIGITAL)
    text, unit = split_unit(heading)
    unit = unit or unit_elsewhere
    words = set(_WORD.findall(text.lower()))
    is_offset = "offset" in words and named_role(text) is ColumnRole.TIME
    if "%" in text or (words & _NOT_READINGS and not is_offset):
        return IGNORED._replace(unit=unit)
    role = unit.role if unit else named_role(text)
    if role is ColumnRole.TIME:
        is_clock = words & _WORDS[role] or words <= _FILLER
        return Meaning(role if is_clock else ColumnRole.IGNORE, unit)
    if role is None or (role is ColumnRole.VOLTAGE and words & {"shunt", "vshunt", "sense"}):
        return IGNORED._replace(unit=unit)
    return Meaning(role, unit, _without_symbol(rail_name(text), role))


def _without_symbol(rail: str, role: ColumnRole) -> str:
    """`iin_a` and `vin_v` are of one rail."""
    symbol = {ColumnRole.CURRENT: "i", ColumnRole.VOLTAGE: "v"}.get(role)
    return rail[1:] if rail[:1].lower() == symbol and rail[1:].lower() in _TERMINALS else rail


def named_role(heading: str) -> ColumnRole | None:
    words = set(words_of(heading))
    return next((role for role, names in _WORDS.items() if words & names), None)


def split_unit(heading: str) -> tuple[str, Unit | None]:
    """The heading without its unit, and the unit."""
    text = _spaced(heading)
    for match in reversed(list(_BRACKETED.finditer(text))):
        if unit := find_unit(match[1]):
            return text[: match.start()] + text[match.end() :], unit
    matches = [match for match in _WORD.finditer(text) if match[0].lower() != "dc"]
    for match in reversed(matches):
        unit = find_unit(match[0])
        # Inside a heading, a letter is more often a name, as in "V bus" or "A side".
        stands_well = match is matches[-1] or len(match[0]) > 1
        is_statistic = match[0].lower() == "min" and named_role(text) is not ColumnRole.TIME
        if unit and stands_well and not is_statistic:
            before = re.sub(r"\bin\s+$", " ", text[: match.start()])
            return before + text[match.end() :], unit
    return text, None


def rail_name(text: str) -> str:
    """What is left of a heading without the words that say what it measures."""

    def kept(match: re.Match[str]) -> str:
        word = match[0].lower()
        said = word in _FILLER or word == "v" or any(word in names for names in _WORDS.values())
        return "" if said or (len(word) > 2 and find_unit(word)) else match[0]

    name = _WORD.sub(kept, re.sub(r"[()\[\]{}<>]", " ", text))
    return re.sub(r"([\s_.:/-])[\s_.:/-]+", r"\1", name).strip(" _.:/-#,*")[:100]


def digital_lines(heading: str) -> list[str]:
    """The lines of a column such as `D0-D7`, whose cells hold a character for each."""
    match = _DIGITAL.search(heading)
    if match and match[1]:
        first, last = int(match[1]), int(match[2])
        step = 1 if first <= last else -1
        return [f"D{line}" for line in range(first, last + step, step)]
    return [heading.removesuffix("(logic)").strip()[:100] or "logic"]


def _spaced(heading: str) -> str:
    """Parts words that are written as one, as in `busVoltage`, `I1` and `currentmA`.

    Joins a unit that a change of naming style has parted, as in `current_m_a`.
    """

    def parted(match: re.Match[str]) -> str:
        return match[0] if match[2] == "s" else f"{match[1]} {match[2]}"

    text = _WORD_AND_TAIL.sub(parted, _JOINS.sub(" ", heading[:300]))
    return _PARTED_UNIT.sub(r"\1\2", text)
