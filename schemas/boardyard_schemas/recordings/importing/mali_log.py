# SPDX-License-Identifier: Apache-2.0
"""Reads gr_io_history, the access log in a folder of GPURip's Mali recorder."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from boardyard_schemas.files.packing import Content
from boardyard_schemas.recordings.importing.lines import (
    Lines,
    cut,
    cut_short,
    matches,
    numbers,
    read_lines,
)
from boardyard_schemas.recordings.importing.log import GarbledError, Log, Meaning, Window, interpret
from boardyard_schemas.recordings.layout import MAX_TIME_NS, Kind

SIGN = re.compile(r"^\s*\d+, ?[RW], ?(0x)?[0-9a-fA-F]+,", re.MULTILINE)
_SHAPE = re.compile(r"([RW]), ?((?:0[xX])?[0-9a-fA-F]{1,16})")
_FORM = "is not DELAY,R|W,OFFSET,VALUE"


def read_mali_log(content: Content, log: Log) -> None:
    log.format = "mali"
    device = log.catalog.require("mali-jm")
    block = device.blocks[0]
    bank = log.bank(Window(block.name, device.name, block.size))

    def meaning(shape: str) -> Meaning:
        if not (match := _SHAPE.fullmatch(shape.strip())):
            raise GarbledError(_FORM)
        if (offset := int(match[2], 16)) + 4 > block.size or offset % 4:
            raise GarbledError("has an offset that no register of the GPU has")
        return Meaning(Kind.READ if match[1] == "R" else Kind.WRITE, bank, offset, 4)

    now_ns = None
    for lines in read_lines(content):
        delays, rest = cut(lines.texts, ",")
        lines.require(matches(delays, r"^\d{1,19}$"), _FORM)
        shapes, values = cut(rest, ",", last=True)
        events, cues = interpret(lines, shapes, pc.ascii_ltrim_whitespace(values), meaning)
        _check_last(lines)
        delays_ns = numbers(pc.cast(delays, pa.uint64())).astype(np.float64)
        if now_ns is None:
            now_ns = delays_ns[0] = 0
        times_ns = now_ns + np.cumsum(delays_ns)
        lines.require(times_ns <= MAX_TIME_NS, "comes over 104 days after the first line")
        events["time_ns"], now_ns = times_ns, times_ns[-1]
        log.add(events, cues)


def _check_last(lines: Lines) -> None:
    """Where the offset is padded, so was the value."""
    if lines.ends_open and re.search(r",0x\w{8},\w{0,7}$", lines.texts[-1].as_py()):
        raise cut_short(int(lines.numbers[-1]))
