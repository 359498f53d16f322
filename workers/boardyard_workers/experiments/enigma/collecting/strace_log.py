# SPDX-License-Identifier: Apache-2.0
"""The system calls in a log that strace wrote with OPTIONS."""

import os
import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

# With every string in hexadecimal, no file's name can pass for punctuation.
OPTIONS = ("-f", "-y", "-xx", "-s0", "-qq", "--signal=none")
FORKS = ("clone", "clone3", "fork", "vfork")

# A child runs, and a closed number is taken again, before these are seen to return.
_TAKE_EFFECT_AT_ONCE = (*FORKS, "close")
_UNFINISHED = " <unfinished ...>"
_LINE = re.compile(r"(\d{1,10}) +(?:<\.\.\. (\w+) resumed>)?(.*)", re.ASCII)
_CALL = re.compile(r"(\w+)\((.*)\) += (?:(\d{1,20}|0x[0-9a-f]{1,16})\b(\S*)|-1 |\?)", re.ASCII)
_NO_CALL = ("+++", "---", "???")
_CUT_SHORT = ("<detached ...>", "...>", "<unavailable>")
_ESCAPED = re.compile(r'[<"]((?:\\x[0-9a-f]{2})+)[>"]')


class LogError(Exception):
    pass


class Call(NamedTuple):
    """One that succeeded."""

    process: int
    name: str
    arguments: list[str]
    """Split at every comma, even within a structure."""
    result: int
    opened: str | None
    """The path of the descriptor that it returned."""


def calls_in(lines: Iterable[str]) -> list[Call]:
    """In the order in which they took effect. Raises LogError."""
    calls: list[Call | None] = []
    begun: dict[int, tuple[str, int]] = {}
    for line in lines:
        if not (parts := _LINE.fullmatch(line.rstrip("\n"))):
            raise LogError(f"a line begins with no process: {line[:80]!r}")
        process, resumed, text = int(parts[1]), parts[2], parts[3]
        place = len(calls)
        calls.append(None)
        if resumed:
            if process not in begun:
                raise LogError(f"a call ends that never began: {line[:80]!r}")
            beginning, first_place = begun.pop(process)
            text = beginning + text
            if resumed in _TAKE_EFFECT_AT_ONCE:
                place = first_place
        if text.endswith(_UNFINISHED):
            begun[process] = text.removesuffix(_UNFINISHED), place
        elif not text.startswith(_NO_CALL) and not text.endswith(_CUT_SHORT):
            calls[place] = _call(process, text)
    return [call for call in calls if call]


@lru_cache(maxsize=1024)
def path_in(argument: str) -> str | None:
    """A string, or the path that strace notes beside a descriptor."""
    found = _ESCAPED.search(argument)
    return os.fsdecode(bytes.fromhex(found[1].replace("\\x", ""))) if found else None


def number_in(argument: str) -> int | None:
    """A number, a descriptor, or the number that a pointer led to before the call."""
    found = re.match(r"\[?(-?[0-9]{1,20})", argument)
    return int(found[1]) if found else None


def _call(process: int, text: str) -> Call | None:
    if not (parts := _CALL.match(text)):
        raise LogError(f"this is no call: {text[:80]!r}")
    name, arguments, result, note = parts.groups()
    if result is None:
        return None
    number = int(result, 16 if result.startswith("0x") else 10)
    return Call(process, name, arguments.split(", "), number, path_in(note))
