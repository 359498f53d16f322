# SPDX-License-Identifier: Apache-2.0
"""Reads the log of Linux's mmiotrace."""

import re
from functools import partial

from boardyard_schemas.files.packing import Content
from boardyard_schemas.recordings.importing.lines import (
    Lines,
    Texts,
    choose,
    cut,
    joined,
    nanoseconds,
    read_lines,
    starts,
    work_ahead,
)
from boardyard_schemas.recordings.importing.log import GarbledError, Log, Meaning, Window, interpret
from boardyard_schemas.recordings.layout import ALL_BITS, Kind

SIGN = re.compile(
    r"^\s*(# tracer: mmiotrace|VERSION 20070824|([RW] [1248]|MAP) \d+\.\d+ \d+ 0x)", re.MULTILINE
)
_HEX = r"0x([0-9a-fA-F]{1,16})"
_ACCESS = re.compile(rf"([RW]) ([1248]) -?\d+ {_HEX} {_HEX} -?\d+")
_MAP = re.compile(rf"MAP \d+ {_HEX} {_HEX} {_HEX} {_HEX} -?\d+")
_MAX_MAPPINGS = 4096


def read_mmiotrace(content: Content, log: Log) -> None:
    log.format = "mmiotrace"

    def take(columns: tuple[Lines, Texts, Texts, Texts]) -> None:
        lines, stamps, shapes, values = columns
        if not len(lines.numbers):
            return
        times, timed = nanoseconds(stamps)
        lines.require(timed, "is no line of mmiotrace")
        events, cues = interpret(lines, shapes, values, partial(_meaning, log))
        events["time_ns"] = times
        log.add(events, cues)

    work_ahead(map(_split, read_lines(content)), take)


def _split(lines: Lines) -> tuple[Lines, Texts, Texts, Texts]:
    """The lines that count, with their times, shapes and values."""
    lines = lines.where(~starts(lines.texts, "VERSION ", "PCIDEV ", "LSPCI ", "UNMAP "))
    is_access = starts(lines.texts, "R ", "W ")
    word, rest = cut(lines.texts, " ")
    width, after_width = cut(rest, " ")
    stamps, rest = cut(choose(is_access, after_width, rest), " ")
    mapping, fields = cut(rest, " ")
    address, fields = cut(fields, " ")
    values, speaker = cut(fields, " ")
    access = joined(word, " ", width, " ", mapping, " ", address, " ", speaker)
    return lines, stamps, choose(is_access, access, joined(word, " ", rest)), values


def _meaning(log: Log, shape: str) -> Meaning:
    if match := _ACCESS.fullmatch(shape):
        way, width, address, counter = match.groups()
        source = log.source(f"0x{counter}") if int(counter, 16) else 0
        kind = Kind.READ if way == "R" else Kind.WRITE
        return Meaning(kind, 0, int(address, 16), int(width), source=source)
    if match := _MAP.fullmatch(shape):
        base, size = int(match[1], 16), int(match[3], 16)
        if not size or base + size > ALL_BITS:
            raise GarbledError("maps nothing, or past the last address")
        if (window := Window(f"{base:#x}", None, size, base)) not in log.mappings:
            if len(log.mappings) == _MAX_MAPPINGS:
                raise GarbledError(f"goes past the limit of {_MAX_MAPPINGS:,} mappings")
            log.mappings[window] = None
        return Meaning()
    word, _, text = shape.partition(" ")
    if word == "UNKNOWN":
        log.warn("mmiotrace could not decode some accesses. They are marks that say UNKNOWN.")
        return log.mark(shape)
    if word == "MARK":
        if re.fullmatch(r"Lost \d+ events\.", text):
            log.warn("The kernel lost some of the events.")
        return log.mark(text)
    raise GarbledError("is no line of mmiotrace")
