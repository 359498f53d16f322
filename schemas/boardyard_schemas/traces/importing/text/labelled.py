# SPDX-License-Identifier: Apache-2.0
"""Logs in which every line names its readings: tegrastats', and a microcontroller's prints."""

import re
from collections.abc import Callable, Sequence

from boardyard_schemas.files.errors import refusal
from boardyard_schemas.traces.importing.cells.stamps import read_stamp
from boardyard_schemas.traces.importing.models import MAX_COLUMNS
from boardyard_schemas.traces.importing.text.layout import Layout, count_roles

TEGRASTATS = "tegrastats log"
_STAMP = "time"
_SEARCHED_LINES = 200
_LONGEST_LINE = 4000

_TEGRASTATS_START = re.compile(r"\bRAM\s+\d+/\d+MB")
# Each rail reads now/average, in mW whether or not it says so. Memory has the same form, in MB.
_TEGRASTATS_RAIL = re.compile(
    r"(?<!\S)(?!I?RAM|SWAP)([A-Z]\w*)\s+(\d+)(?:mW)?/\d+(?:mW)?(?:/\d+mW)?(?!\S)"
)
_LEADING_STAMP = re.compile(r"\[?([\d./T -]{0,22}\d:\d\d:\d\d[\d.,]*Z?|(?<=\[) *\d+\.\d+)\]?")
_LABELLED = re.compile(
    r"""([^\W\d][\w ()\[\]./-]{0,60}?)["']?\s*[:=]\s*"""
    r"""("[^"]*"|(?:[-+]?\.?\d[\d.]*(?:,\d+)?(?:[eE][-+]?\d+)?|nan|ovf|inf)"""
    r"""(?:\s?[^\W\d]{1,3}\b(?!\s*[:=]))?)"""
)

Fields = Callable[[str], dict[str, str]]


def find_labelled(lines: Sequence[str]) -> Layout | None:
    texts = [line for line in lines[:_SEARCHED_LINES] if line.strip()]
    if 2 * sum(bool(_TEGRASTATS_START.search(text)) for text in texts) > len(texts):
        return _layout(TEGRASTATS, _tegrastats_fields, texts)
    labelled = [
        text for text in texts if count_roles(list(_labelled_fields(text).keys() - {_STAMP}))
    ]
    if 2 * len(labelled) > len(texts):
        return _layout("Log of labelled readings", _labelled_fields, labelled)
    return None


def _layout(format_name: str, fields_of: Fields, texts: list[str]) -> Layout:
    found = [fields for text in texts if (fields := fields_of(text))]
    names = list(dict.fromkeys(name for fields in found for name in fields))[:MAX_COLUMNS]
    readings = [name for name in names if name != _STAMP and count_roles([name])]
    if not readings:
        raise refusal("No line has a power reading.", "Run tegrastats as root, and log again.")
    if not any(fields.keys() >= set(readings) for fields in found):
        message = "The readings of one sample stand on several lines."
        raise refusal(message, "Print each sample on one line, with its time.")

    def split(line: str) -> list[str]:
        fields = fields_of(line)
        if fields.keys().isdisjoint(readings):
            return [f"#{line}"] if line.strip() else []
        # A reading that the first lines lacked makes the row too wide, and so is not lost unseen.
        unknown = [name for name in fields if name not in names and count_roles([name])]
        return [fields.get(name, "") for name in names] + unknown

    return Layout(split, names, range(len(names)), format=format_name)


def _tegrastats_fields(line: str) -> dict[str, str]:
    start = _TEGRASTATS_START.search(line)
    if start is None:
        return {}
    stamp = line[: start.start()].strip(" \t[]:,")
    rails = {f"{rail} (mW)": now for rail, now in _TEGRASTATS_RAIL.findall(line)}
    return ({_STAMP: stamp} if stamp else {}) | rails


def _labelled_fields(line: str) -> dict[str, str]:
    fields, line = {}, line[:_LONGEST_LINE].strip()
    if stamp := _LEADING_STAMP.match(line):
        fields[_STAMP] = stamp[1] if read_stamp(stamp[1]) else f"{stamp[1].strip()} s"
        line = line[stamp.end() :]
    if ":" in line or "=" in line:
        fields |= {label.strip(): value.strip('"') for label, value in _LABELLED.findall(line)}
    return fields
