# SPDX-License-Identifier: Apache-2.0
"""The raw events that a reader gathers, before anything is inferred from them."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from boardyard_schemas.files.errors import refusal
from boardyard_schemas.recordings import layout
from boardyard_schemas.recordings.devices.catalog import Catalog
from boardyard_schemas.recordings.draft import Draft
from boardyard_schemas.recordings.importing.lines import Lines, Texts, distinct, hexadecimal
from boardyard_schemas.recordings.layout import Kind, Records


class Cue(IntEnum):
    """What a line tells of the events around it."""

    NONE = 0
    REQUEST_START = 1
    REQUEST_END = 2
    PHASE_START = 3
    PHASE_END = 4
    WAIT_FOR = 5
    HANDLER_EDGE = 6


class Meaning(NamedTuple):
    """What a line says apart from its time and an access's value. Kind 0 is no event."""

    kind: int = 0
    bank: int = 0
    """An access with no bank has an absolute address, and is placed later."""
    address: int = 0
    width: int = 0
    value: int = 0
    extent: int = 0
    link: int = 0
    source: int = 0
    flags: int = 0
    cue: int = Cue.NONE


class GarbledError(Exception):
    """Its text goes on from the line itself, as in 'is no access'."""


class Window(NamedTuple):
    block: str
    device: str | None
    size: int
    base: int = 0


_MEANING = np.dtype([(name, np.uint64) for name in Meaning._fields])


def interpret(
    lines: Lines, shapes: Texts, values: Texts, meaning_of: Callable[[str], Meaning]
) -> tuple[Records, NDArray[np.uint8]]:
    """An event and a cue for each line. A shape is a line without what changes all the time, so a
    log has few, and each is parsed once."""
    texts, rows = distinct(shapes)
    meanings = []
    for position, text in enumerate(texts):
        try:
            meanings.append(meaning_of(text))
        except GarbledError as error:
            raise lines.garbled(int((rows == position).argmax()), str(error)) from None
    said = np.array(meanings, _MEANING)
    table = np.zeros(len(said), layout.EVENT)
    for name in set(Meaning._fields) - {"cue"}:
        table[name] = said[name]
    table["extent"] |= layout.WIDTH_MASKS[table["width"]]
    events = select(table, rows)
    is_access = events["width"] != 0
    parsed, valid = hexadecimal(values)
    lines.require(valid | ~is_access, "has no hexadecimal value")
    lines.require((parsed <= events["extent"]) | ~is_access, "has a value wider than its access")
    events["value"] = np.where(is_access, parsed, events["value"])
    events["line"] = lines.numbers
    return events, said["cue"].astype(np.uint8)[rows]


def as_bytes(events: Records) -> Records:
    """NumPy copies records field by field, which takes several times as long as this view does."""
    return events.view(f"V{layout.EVENT.itemsize}")


def select(events: Records, rows: Records) -> Records:
    return as_bytes(events)[rows].view(layout.EVENT)


@dataclass
class Log:
    catalog: Catalog
    format: str = ""
    draft: Draft = field(default_factory=Draft)
    windows: list[Window] = field(default_factory=list)
    """The banks, in the order of their refs."""
    mappings: dict[Window, None] = field(default_factory=dict)
    """Where the log says that something was mapped."""
    functions: dict[int, tuple[str, str]] = field(default_factory=lambda: {0: ("", "")})
    """For each source's ref, the bare names of its function and of the caller."""
    labels: dict[int, int] = field(default_factory=dict)
    """For the text of a mark that starts a span, the span's label."""
    subjects: dict[int, int] = field(default_factory=dict)
    """For the text of a mark that starts or ends a span, what the two must share."""
    warnings: list[str] = field(default_factory=list)
    open_line: int | None = None
    """The last line, if it has no line end and nothing shows that it is whole."""
    knows_contexts: bool = False
    knows_handler_edges: bool = False
    count: int = 0
    accesses: int = 0
    _parts: list[tuple[Records, Records, Records]] = field(default_factory=list)

    def bank(self, window: Window) -> int:
        if window not in self.windows:
            self.draft.bank(*window)
            self.windows.append(window)
        return self.windows.index(window) + 1

    def source(self, function: str, caller: str = "") -> int:
        ref = self.draft.source(function, caller)
        self.functions[ref] = (function.partition("+")[0], caller.partition("+")[0])
        return ref

    def mark(
        self,
        text: str,
        cue: Cue = Cue.NONE,
        label: str | None = None,
        *,
        subject: str | None = None,
    ) -> Meaning:
        link = self.draft.text(text)
        if label is not None:
            self.labels[link] = self.draft.text(label)
        if subject is not None:
            self.subjects[link] = self.draft.text(subject)
        return Meaning(Kind.MARK, link=link, cue=cue)

    def warn(self, warning: str) -> None:
        if warning not in self.warnings:
            self.warnings.append(warning)

    def add(self, events: Records, cues: Records, handlers: Records | None = None) -> None:
        """`handlers` is alike for events that one run of an interrupt handler made."""
        kept = events["kind"] != 0
        events = select(events, kept)
        if self.count + len(events) > layout.MAX_EVENTS:
            message = f"The log has more events than the limit of {layout.MAX_EVENTS:,}."
            line = int(events["line"][layout.MAX_EVENTS - self.count])
            raise refusal(message, "Split it into shorter recordings.", line)
        self.count += len(events)
        self.accesses += int(np.count_nonzero(events["width"]))
        handlers = np.zeros(len(kept), np.int64) if handlers is None else handlers
        self._parts.append((as_bytes(events), cues[kept], handlers[kept]))

    def take(self) -> tuple[Records, Records, Records]:
        """The events, their cues and their handlers."""
        parts, self._parts = self._parts, []
        events, cues, handlers = (np.concatenate(column) for column in zip(*parts, strict=True))
        return events.view(layout.EVENT), cues, handlers
