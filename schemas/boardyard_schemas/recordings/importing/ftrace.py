# SPDX-License-Identifier: Apache-2.0
"""Reads the text of Linux's ftrace, and of `trace-cmd report`: who spoke, when, and from where."""

import re

import numpy as np
import pyarrow.compute as pc

from boardyard_schemas.recordings.importing import tracepoints
from boardyard_schemas.recordings.importing.lines import (
    Lines,
    Texts,
    cut,
    cut_short,
    distinct,
    matches,
    nanoseconds,
    read_lines,
    starts,
)
from boardyard_schemas.recordings.importing.log import Cue, Log, interpret
from boardyard_schemas.recordings.layout import Flag, Records
from boardyard_schemas.traces.importing.packing import Content
from boardyard_schemas.units import counted

SIGN = re.compile(r"^# tracer: |-\d+ +(\([- \d]+\) +)?\[\d+\] +(\S{4,6} +)?[\d.]+: ", re.MULTILINE)
_SPEAKER = re.compile(r".*-\d+ +(?:\([- \d]+\) +)?\[(\d{1,4})\](?: +(\S{4,6}))? *", re.ASCII)
_COUNTS = re.compile(rb"entries-in-buffer/entries-written: (\d{1,18})/(\d{1,18})")
_LOSS = r"^CPU:\d+ \[(LOST )?(\d+ )?EVENTS( DROPPED)?\]$"
_NO_EVENT = r"^(cpus=\d+|version = \d+|CPU \d+ is empty|=> .*)$"
_CONTEXTS = {"h": Flag.IN_INTERRUPT, "H": Flag.IN_INTERRUPT, "s": Flag.IN_SOFTIRQ}
_NOT_FTRACE = "is not TASK-PID [CPU] FLAGS SECONDS: EVENT"


def read_ftrace(content: Content, log: Log) -> None:
    counts = _COUNTS.search(content.start())
    reader = _Reader(log)
    for lines in read_lines(content):
        reader.read(lines)
    held, written = map(int, counts.groups()) if counts else (0, 0)
    if written > held:
        log.warn(f"The kernel's buffer overflowed, and lost {counted(written - held, 'line')}.")
    if reader.entries < held:
        log.warn(f"The log has {reader.entries:,} of the {held:,} entries that its header counts.")


class _Reader:
    def __init__(self, log: Log) -> None:
        self.entries = 0
        self._log = log
        self._payloads = tracepoints.Payloads(log)
        self._last_edges = np.zeros(10_000, np.int64)

    def read(self, lines: Lines) -> None:
        lines = self._without_notices(lines)
        self.entries += len(lines.numbers)
        if lines.ends_open and not tracepoints.may_be_whole(lines.texts[-1].as_py()):
            raise cut_short(int(lines.numbers[-1]))
        lines = lines.where(~matches(lines.texts, tracepoints.ECHO))
        if not len(lines.numbers):
            return
        head, payloads = _head_and_payload(lines.texts)
        speakers, stamps = cut(head, " ", last=True)
        cpus, contexts = self._speakers(lines, speakers)
        times, timed = nanoseconds(stamps)
        if not timed.all():
            lines.require(timed | matches(stamps, r"^\d+$"), _NOT_FTRACE)
            self._log.warn("Its trace_clock does not count seconds, so its events have no times.")
        events, cues = interpret(lines, *tracepoints.split(payloads), self._payloads.meaning)
        events["time_ns"] = times
        events["flags"] |= contexts
        if lines.ends_open and not events["width"][-1]:
            self._log.open_line = int(lines.numbers[-1])
        self._log.knows_handler_edges |= bool((cues == Cue.HANDLER_EDGE).any())
        edges = (contexts != Flag.IN_INTERRUPT) | (cues == Cue.HANDLER_EDGE)
        self._log.add(events, cues, self._handlers(cpus, np.where(edges, lines.numbers, 0)))

    def _without_notices(self, lines: Lines) -> Lines:
        lost = starts(lines.texts, "CPU:")
        if lost.any() and (lost := matches(lines.texts, _LOSS)).any():
            self._log.warn("The kernel lost some of the events.")
        return lines.where(~(lost | matches(lines.texts, _NO_EVENT)))

    def _speakers(self, lines: Lines, speakers: Texts) -> tuple[Records, Records]:
        texts, rows = distinct(speakers)
        found = [_SPEAKER.fullmatch(text[-200:]) for text in texts]
        lines.require(np.array([match is not None for match in found])[rows], _NOT_FTRACE)
        cpus, flags = zip(*(match.groups("") for match in found if match), strict=True)
        self._log.knows_contexts |= any(flags)
        contexts = np.array([_CONTEXTS.get(text[2:3], 0) for text in flags], np.uint16)
        return np.array(cpus).astype(np.int64)[rows], contexts[rows]

    def _handlers(self, cpus: Records, edge_lines: Records) -> Records:
        """Names each line's handler by its CPU, and the last line there that lay outside one."""
        order = np.argsort(cpus, kind="stable")
        handlers = np.empty(len(cpus), np.int64)
        marked = cpus << 32 | np.maximum(edge_lines, self._last_edges[cpus])
        handlers[order] = np.maximum.accumulate(marked[order])
        np.maximum.at(self._last_edges, cpus, edge_lines)
        return handlers


def _head_and_payload(texts: Texts) -> tuple[Texts, Texts]:
    head, payloads = cut(texts, ": ")
    # A task may have ": " in its name. Such lines are rare, and this way is slow.
    if not matches(head, r"\] .*\d$").all():
        return cut(pc.replace_substring_regex(texts, r"^.{0,16}(-\d+ +[(\[])", r"task\1"), ": ")
    return head, payloads
