# SPDX-License-Identifier: Apache-2.0
"""What particular tools leave unsaid in their tables, and what preambles say."""

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import PurePosixPath

from boardyard_schemas.traces.importing.cells import numbers
from boardyard_schemas.traces.importing.cells.headings import (
    IGNORED,
    Meaning,
    named_role,
    read_heading,
    words_of,
)
from boardyard_schemas.traces.importing.cells.rates import StatedRate, read_rate
from boardyard_schemas.traces.importing.cells.units import find_unit
from boardyard_schemas.traces.importing.models import ColumnRole
from boardyard_schemas.traces.importing.source import Column, Source
from boardyard_schemas.traces.importing.text.labelled import TEGRASTATS
from boardyard_schemas.traces.importing.text.layout import count_roles

_SI = {
    ColumnRole.TIME: "s",
    ColumnRole.CURRENT: "A",
    ColumnRole.VOLTAGE: "V",
    ColumnRole.POWER: "W",
}
_EXPORTED = re.compile(r"'?(.+) (power|current|voltage) \(([WAV])\)")


def recognise_instrument(source: Source, preamble: Sequence[str], file_name: str) -> None:
    for recognise in (_monsoon, _keysight, _keithley, _joulescope, _smartpower, _tegrastats):
        recognise(source)
    own_export(source)
    _otii_channel(source, file_name)
    for line in preamble:
        if rate := read_rate(line):
            _take_rate(source, rate)


def _take_rate(source: Source, rate: StatedRate) -> None:
    source.rate_hz = rate.hz
    if rate.assumes_seconds and not source.format.startswith("Keysight"):
        source.warnings.append(
            f"The interval of {1 / rate.hz:g} has no unit: it is read as seconds."
        )


def _in_si_units(columns: Sequence[Column]) -> None:
    for column in columns:
        meaning = read_heading(column.name)
        if meaning.unit is None and meaning.role in _SI:
            column.known = meaning._replace(unit=find_unit(_SI[meaning.role]))


def _monsoon(source: Source) -> None:
    """A log may head seconds as milliseconds. The meter's 5 kHz tells them apart."""
    headed = {tuple(words_of(column.name)): column for column in source.columns}
    if (times := headed.get(("time", "ms"))) is None or ("main", "ma") not in headed:
        return
    source.format = "Monsoon log"
    with suppress(ValueError):
        first, last = (float(times.cells[at].replace(",", ".")) for at in (0, -1))
        if len(times.cells) > 100 and 5e-5 < (last - first) / len(times.cells) < 2e-3:
            times.known = Meaning(ColumnRole.TIME, find_unit("s"))
            source.warnings.append(f"{times} is read as seconds, as a Monsoon samples at 5 kHz.")


def _keysight(source: Source) -> None:
    logged = r"(?i)(curr|volt|power)[ _](avg|min|max)[ _]\d"
    if any(re.fullmatch(logged, column.name) for column in source.columns):
        source.format = "Keysight data log"
        _in_si_units(source.columns)


def _keithley(source: Source) -> None:
    if {"reading", "unit"} <= {column.name.lower() for column in source.columns}:
        source.format = "Keithley reading buffer"
        _in_si_units([c for c in source.columns if words_of(c.name) == ["relative", "time"]])


def _joulescope(source: Source) -> None:
    names = {column.name for column in source.columns}
    is_statistics = names >= {"time", "current", "voltage", "power", "charge", "energy"}
    if is_statistics or any(re.fullmatch(r"JS\d{3}-\w+\.[ivp]", name) for name in names):
        source.format = "Joulescope export"
        _in_si_units(source.columns)


def _smartpower(source: Source) -> None:
    """It logs its own supply, which feeds the meter too, and two outputs."""
    headed = {frozenset(words_of(column.name)): column for column in source.columns}
    switches = {
        output: column
        for words, column in headed.items()
        for output in words & {"ch0", "ch1"}
        if "status" in words
    }
    if len(switches) < 2:
        return
    source.format = "SmartPower3 log"
    for words, column in headed.items():
        meaning, outputs = read_heading(column.name), words & switches.keys()
        if meaning.role in (ColumnRole.CURRENT, ColumnRole.VOLTAGE, ColumnRole.POWER):
            column.known = meaning._replace(rail=min(outputs)) if outputs else IGNORED
    on = [out for out, column in switches.items() if _is_ever_set(column)]
    if len(on) == 1:
        source.total_rail = on[0]
        source.warnings.append(f"Only output {on[0]} is on at the start, so it is the board.")


def _is_ever_set(column: Column) -> bool:
    return any("1" in cell for cell in column.cells)


def _tegrastats(source: Source) -> None:
    if source.format != TEGRASTATS:
        return
    rails = {c.name.removesuffix(" (mW)"): c for c in source.columns if c.name.endswith("(mW)")}
    for rail, column in rails.items():
        column.known = Meaning(ColumnRole.POWER, find_unit("mW"), rail)
        if rail.endswith("_IN"):
            source.total_rail = rail
        if rail.startswith("VDDQ_VDD2") and "VIN_SYS_5V0" in rails:
            column.known = IGNORED
            source.warnings.append(f"{rail} is left out, as VIN_SYS_5V0 includes it.")


def own_export(source: Source) -> None:
    """Boardyard's headings give rails' names exactly, and mark the one that includes the rest."""
    if source.exported is None and source.columns[-1].name != "origin":
        return
    found = [(column, m) for column in source.columns if (m := _EXPORTED.fullmatch(column.name))]
    rails = {match[1] for _, match in found}
    totals = [rail for rail in rails if rail.rstrip("'").endswith(" total")]
    totals = totals or [rail for rail in rails if "total" in rail.lower()]
    for column, match in found:
        rail = match[1].removesuffix(" total") if totals == [match[1]] else match[1]
        column.known = Meaning(ColumnRole(match[2]), find_unit(match[3]), rail)
        if totals == [match[1]]:
            source.total_rail = rail
    origins = {source.exported.header.origin.value} if source.exported else source.columns[-1].cells
    for origin in sorted({"modelled", "emulated"} & set(origins)):
        source.warnings.append(f"The file says that its samples are {origin}, not measured.")


def _otii_channel(source: Source, file_name: str) -> None:
    """Otii writes a file for each channel, and only its name says which."""
    headed = {column.name.lower(): column for column in source.columns}
    stamps, values = headed.pop("timestamp", None), headed.pop("value", None)
    if not (stamps and values) or count_roles(list(headed)) or "unit" in headed:
        return
    role = named_role(PurePosixPath(file_name).stem)
    if role in (ColumnRole.CURRENT, ColumnRole.VOLTAGE, ColumnRole.POWER):
        values.known = Meaning(role, find_unit(_SI[role]))
        source.warnings.append(f"By the file's name, 'Value' is taken as {role} in {_SI[role]}.")
    first = numbers.split_number(stamps.cells[0]) if stamps.cells else None
    if first and len(re.split("[.,]", first[0])[0]) < 9:  # an epoch time shows its own unit
        source.format = "Otii channel export"
        stamps.known = Meaning(ColumnRole.TIME, find_unit("s"))
        source.warnings.append("'Timestamp' is taken as seconds, as Otii writes it.")
