# SPDX-License-Identifier: Apache-2.0
"""The options that say how to read a file, as people type them."""

import functools
import inspect
import re
from collections.abc import Callable
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any

import typer
from pydantic import ValidationError

from boardyard.commands.parameters import option
from boardyard.terminal import say
from boardyard_schemas.problems import BadInputError, problems_of, suggest
from boardyard_schemas.traces.importing.cells.units import find_unit
from boardyard_schemas.traces.importing.models import ColumnRole, ImportOptions

_SIDECARS = (".marks.csv", ".marks.json", ".windows.csv", ".timestamps.json")
_AMOUNT = re.compile(r"\s*((?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?)\s*(\S*)\s*")
_RATE_UNIT = re.compile(r"([kKMG]?)(?i:hz|sps|(?:sa?)?/s)?")
_RATE_PREFIXES = {"": 1, "k": 1e3, "K": 1e3, "M": 1e6, "G": 1e9}
_ROLES = {role.value: role for role in ColumnRole}
_FLAGS = {"voltage_v": "voltage", "rate_hz": "rate", "max_step_s": "max-step", "columns": "column"}


@dataclass(frozen=True)
class Reading:
    """A file, and how to read it."""

    file: Path
    options: ImportOptions
    marks: Path | None
    picked: tuple[int | str, ...] = ()
    """Columns named with no role, which only the file can tell."""


def _reading(
    file: Annotated[Path, typer.Argument(exists=True, dir_okay=False, metavar="FILE")],
    voltage: Annotated[str | None, option("3.3V", "The supply, if it has only current.")] = None,
    rate: Annotated[
        str | None, option("1kHz", "The sample rate or interval, if it has no times.")
    ] = None,
    time_unit: Annotated[str | None, option("UNIT", "ns, us, ms, s, min, h or d.")] = None,
    column: Annotated[
        list[str] | None,
        option(
            "[ROLE=]NAME[:UNIT][@RAIL]",
            f"What a column holds: {', '.join(ColumnRole)}. NAME may be its number. Repeatable.",
        ),
    ] = None,
    total_rail: Annotated[
        str | None, option("RAIL", "The rail that includes the others, or 'sum' if none does.")
    ] = None,
    decimal_mark: Annotated[str | None, option("MARK", "'.' or ','.")] = None,
    max_step: Annotated[
        str | None, option("50ms", "The longest step between stamps that is not a gap.")
    ] = None,
    skip_bad_lines: Annotated[
        bool, typer.Option("--skip-bad-lines", help="Leave out unreadable lines.")
    ] = False,
    part: Annotated[
        str | None, option("NAME", "Which file of a zip, or recording of a project.")
    ] = None,
    marks: Annotated[
        Path | None, option("FILE", "Windows to measure as phases.", exists=True, dir_okay=False)
    ] = None,
    no_marks: Annotated[
        bool, typer.Option("--no-marks", help="Do not look for a marks file beside FILE.")
    ] = False,
    operations: Annotated[int | None, option("N", "How many each window holds.")] = None,
) -> Reading:
    if not file.is_file():  # it is read more than once
        raise BadInputError.at((), "This is a pipe or a device.", "Save it to a file.", str(file))
    choices = [_column(text) for text in column or ()]
    given = {
        "columns": [choice for choice in choices if "role" in choice],
        "voltage_v": voltage and _volts(voltage),
        "rate_hz": rate and _hertz(rate),
        "time_unit": time_unit and (unit.symbol if (unit := find_unit(time_unit)) else time_unit),
        "total_rail": total_rail,
        "decimal_mark": {"point": ".", "comma": ","}.get(decimal_mark or "", decimal_mark),
        "max_step_s": max_step and seconds(max_step, "--max-step"),
        "skip_bad_lines": skip_bad_lines,
        "part": part,
        "operations": operations,
    }
    try:
        options = ImportOptions.model_validate(given)
    except ValidationError as error:
        problem = problems_of(error, ImportOptions)[0]
        field = str(problem.path[0])
        flag = f"--{_FLAGS.get(field, field.replace('_', '-'))}"
        raise BadInputError.at((flag,), problem.message, problem.fix) from error
    picked = tuple(choice["column"] for choice in choices if "role" not in choice)
    return Reading(file, options, marks or (None if no_marks else _sidecar(file)), picked)


def reads_a_file(command: Callable[..., None]) -> Callable[..., None]:
    """Gives a command the shared arguments, which reach it as a Reading in its first parameter."""
    shared = inspect.signature(_reading).parameters
    _, *own = inspect.signature(command).parameters.values()

    @functools.wraps(command)
    def run(**arguments: Any) -> None:
        command(_reading(**{name: arguments.pop(name) for name in shared}), **arguments)

    parameters = [p.replace(kind=p.KEYWORD_ONLY) for p in [*own, *shared.values()]]
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {p.name: p.annotation for p in parameters}
    return run


def _sidecar(file: Path) -> Path | None:
    stems = dict.fromkeys([file.stem, Path(file.stem).stem if file.suffix == ".gz" else file.stem])
    for path in (file.with_name(stem + suffix) for stem in stems for suffix in _SIDECARS):
        if path.is_file():
            say(f"Taking windows from {path}. To leave them out, give --no-marks.")
            return path
    return None


def _column(text: str) -> dict[str, int | str]:
    """Has no role if neither a word nor a unit gives one."""
    role, name = _role_and_name(text)
    choice: dict[str, int | str] = {}
    if "@" in name:
        name, _, choice["rail"] = name.rpartition("@")
    before, _, unit_text = name.rpartition(":")
    unit = find_unit(unit_text)
    if before and (unit or before.isdecimal()):
        name, choice["unit"] = before, unit_text
        role = role or (unit.role if unit else None)
    if not name or (choice and not role):
        raise unclear_column(text)
    choice["column"] = int(name) if name.isdecimal() and len(name) < 9 else name
    return choice | {"role": role} if role else choice


def _role_and_name(text: str) -> tuple[ColumnRole | None, str]:
    """Takes ROLE=NAME, ROLE:NAME, NAME=ROLE, NAME=UNIT or NAME. A unit is left on the name."""
    left, equals, right = (part.strip() for part in text.partition("=" if "=" in text else ":"))
    word, colon, unit = right.partition(":")
    is_unit = find_unit(right.partition("@")[0]) is not None
    if left.lower() in _ROLES and (equals == "=" or (equals and not is_unit)):
        return _ROLES[left.lower()], right
    if equals != "=":
        return None, text.strip()
    if word.lower() in _ROLES:
        return _ROLES[word.lower()], left + colon + unit
    if is_unit and not get_close_matches(left.lower(), _ROLES, cutoff=0.8):
        return None, f"{left}:{right}"
    raise BadInputError.at(("--column",), f"{left!r} is not a role.", suggest(left, _ROLES))


def unclear_column(text: str) -> BadInputError:
    fix = "Write ROLE=NAME, such as current=Main or current=2:mA."
    return BadInputError.at(("--column",), f"{text!r} does not say what a column holds.", fix)


def _volts(text: str) -> float:
    if match := _AMOUNT.fullmatch(re.sub(r"^(\d+)(?:[vV]|,(?!\d{3}))(?=\d)", r"\1.", text)):
        unit = find_unit(match[2] or "V")
        if unit and unit.role is ColumnRole.VOLTAGE:
            return float(match[1]) * unit.size
    raise BadInputError.at(("--voltage",), f"{text!r} is no voltage.", "Write 3.3V or 3300mV.")


def _hertz(text: str) -> float:
    if match := _AMOUNT.fullmatch(text):
        if rate := _RATE_UNIT.fullmatch(match[2]):
            return float(match[1]) * _RATE_PREFIXES[rate[1]]
        if (unit := find_unit(match[2])) and unit.role is ColumnRole.TIME and float(match[1]):
            return 1e9 / (float(match[1]) * unit.size)
    fix = "Write 1000, 1k or 1kHz, or an interval such as 1ms."
    raise BadInputError.at(("--rate",), f"{text!r} is no rate.", fix)


def seconds(text: str, flag: str) -> float:
    if match := _AMOUNT.fullmatch(text.removeprefix("-")):
        unit = find_unit(match[2] or "s")
        if unit and unit.role is ColumnRole.TIME and float(match[1]) * unit.size < 2**53:
            return (-1 if text.startswith("-") else 1) * float(match[1]) * unit.size / 1e9
    raise BadInputError.at((flag,), f"{text!r} is no time.", "Write 1.5, 1.5s or 1500ms.")
