# SPDX-License-Identifier: Apache-2.0
"""Reads the text of Linux's ftrace, and of `trace-cmd report`: who spoke, when, and from where."""

import re
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from boardyard_schemas.files.packing import Content
from boardyard_schemas.recordings.importing import tracepoints
from boardyard_schemas.recordings.importing.lines import (
    Lines,
    Texts,
    begin_and_match,
    cut,
    cut_short,
    distinct,
    matches,
    nanoseconds,
    read_lines,
    starts,
    work_ahead,
)
from boardyard_schemas.recordings.importing.log import Cue, Log, interpret
from boardyard_schemas.recordings.layout import Flag, Records
from boardyard_schemas.units import counted

SIGN = re.compile(r"^# tracer: |-\d+ +(\([- \d]+\) +)?\[\d+\] +(\S{4,7} +)?[\d.]+: ", re.MULTILINE)
_SPEAKER = re.compile(r".*-\d+ +(?:\([- \d]+\) +)?\[(\d{1,4})\](?: +(\S{4,7}))? *", re.ASCII)
_COUNTS = re.compile(rb"entries-in-buffer/entries-written: (\d{1,18})/(\d{1,18})")
_LOSS = r"^CPU:\d+ \[(LOST )?(\d+ )?EVENTS( DROPPED)?\]$"
_NO_EVENT = r"^(cpus=\d+|version = \d+|CPU \d+ is empty|=> .*)$"
_CONTEXTS = {"s": Flag.IN_SOFTIRQ} | dict.fromkeys("hHzZ", Flag.IN_INTERRUPT)
_NOT_FTRACE = "is not TASK-PID [CPU] FLAGS SECONDS: EVENT"


def read_ftrace(content: Content, log: Log) -> None:
    counts = _COUNTS.search(content.start())
    reader = _Reader(log)
    work_ahead(map(_split, read_lines(content)), reader.read)
    held, written = map(int, counts.groups()) if counts else (0, 0)
    if written > held:
        log.warn(f"The kernel's buffer overflowed, and lost {counted(written - held, 'line')}.")
    for event in reader.needed_events():
        log.warn(f"Accesses are missing, since {event} was not traced. Enable it, and trace again.")
    if reader.entries < held:
        log.warn(f"The log has {reader.entries:,} of the {held:,} entries that its header counts.")


class _Block(NamedTuple):
    """Lines that may be events, in columns."""

    lines: Lines
    speakers: Texts
    times_ns: Records
    has_seconds: bool
    payloads: Texts
    entries: int
    tells_of_loss: bool
    echoes: set[str]


def _split(lines: Lines) -> _Block:
    losses = begin_and_match(lines.texts, ("CPU:",), _LOSS)
    notices = begin_and_match(lines.texts, ("cpus=", "version", "CPU ", "=>"), _NO_EVENT)
    lines = lines.where(~(losses | notices))
    if lines.ends_open and not tracepoints.may_be_whole(lines.texts[-1].as_py()):
        raise cut_short(int(lines.numbers[-1]))
    head, payloads = cut(lines.texts, ": ")
    # A task may have ": " in its name. Such lines are rare, and this way is slow.
    if not matches(head, r"\] .*\d$").all():
        renamed = pc.replace_substring_regex(lines.texts, r"^.{0,16}(-\d+ +[(\[])", r"task\1")
        head, payloads = cut(renamed, ": ")
    echoes = {event: starts(payloads, f"{event}: ") for event in tracepoints.ECHOED}
    kept = ~np.logical_or.reduce(list(echoes.values()))
    speakers, stamps = cut(head.filter(kept), " ", last=True)
    lines, (times_ns, timed) = lines.where(kept), nanoseconds(stamps)
    if not timed.all():
        lines.require(timed | matches(stamps, r"^\d+$"), _NOT_FTRACE)
    return _Block(
        lines,
        speakers,
        times_ns,
        bool(timed.all()),
        payloads.filter(kept),
        len(kept),
        bool(losses.any()),
        {event for event, rows in echoes.items() if rows.any()},
    )


class _Reader:
    def __init__(self, log: Log) -> None:
        self.entries = 0
        self._log = log
        self._echoes: set[str] = set()
        self._payloads = tracepoints.Payloads(log)
        self._last_edges = np.zeros(10_000, np.int64)

    def read(self, block: _Block) -> None:
        lines = block.lines
        self.entries += block.entries
        self._echoes |= block.echoes
        if block.tells_of_loss:
            self._log.warn("The kernel lost some of the events.")
        if not len(lines.numbers):
            return
        cpus, contexts = self._speakers(lines, block.speakers)
        if not block.has_seconds:
            self._log.warn("Its trace_clock does not count seconds, so its events have no times.")
        events, cues = interpret(lines, *tracepoints.split(block.payloads), self._payloads.meaning)
        events["time_ns"] = block.times_ns
        events["flags"] |= contexts
        if lines.ends_open and not events["width"][-1]:
            self._log.open_line = int(lines.numbers[-1])
        self._log.knows_handler_edges |= bool((cues == Cue.HANDLER_EDGE).any())
        edges = (contexts != Flag.IN_INTERRUPT) | (cues == Cue.HANDLER_EDGE)
        self._log.add(events, cues, self._handlers(cpus, np.where(edges, lines.numbers, 0)))

    def needed_events(self) -> list[str]:
        """Those that hold the values of accesses which the log has only echoes of."""
        return sorted({tracepoints.ECHOED[echo] for echo in self._echoes} - self._payloads.met)

    def _speakers(self, lines: Lines, speakers: Texts) -> tuple[Records, Records]:
        texts, rows = distinct(speakers)
        found = [_SPEAKER.fullmatch(text[-200:]) for text in texts]
        lines.require(np.array([match is not None for match in found])[rows], _NOT_FTRACE)
        cpus, flags = zip(*(match.groups("") for match in found if match), strict=True)
        self._log.knows_contexts |= any(flags)
        contexts = np.array(list(map(_context, flags)), np.uint16)
        return np.array(cpus).astype(np.int64)[rows], contexts[rows]

    def _handlers(self, cpus: Records, edge_lines: Records) -> Records:
        """Names each line's handler by its CPU, and the last line there that lay outside one."""
        order = np.argsort(cpus, kind="stable")
        handlers = np.empty(len(cpus), np.int64)
        marked = cpus << 32 | np.maximum(edge_lines, self._last_edges[cpus])
        handlers[order] = np.maximum.accumulate(marked[order])
        np.maximum.at(self._last_edges, cpus, edge_lines)
        return handlers


def _context(flags: str) -> int:
    """It is the third, or the fourth where PREEMPT_RT puts one for lazy preemption before it."""
    return _CONTEXTS.get(flags[2:3]) or _CONTEXTS.get(flags[3:4], 0)
