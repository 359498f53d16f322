# SPDX-License-Identifier: Apache-2.0
"""Writes a recording event by event, as a recorder does."""

from pathlib import Path
from typing import Literal

import numpy as np

from boardyard_schemas.base import Origin
from boardyard_schemas.problems import BadInputError, suggest
from boardyard_schemas.recordings import expressions, layout
from boardyard_schemas.recordings.draft import Draft, write_whole
from boardyard_schemas.recordings.expressions import Named
from boardyard_schemas.recordings.layout import Kind, Role, SpanKind
from boardyard_schemas.recordings.reader import Recording

Operand = int | str
"""A number, or an expression as C writes it."""


class RecordingBuilder:
    """Methods return a ref to what they add, but `event` and its kin return the event's index."""

    def __init__(
        self,
        name: str,
        system: Literal["log", "gpurip", "driverlet"],
        device: str | None,
        origin: Origin,
    ) -> None:
        self.draft = Draft()
        about = {"name": name, "system": system, "device": device, "origin": origin.value}
        for key, value in about.items():
            self.draft.describe(key, value)
        self.bank = self.draft.bank
        self.source = self.draft.source
        self._events: list[tuple[int, ...]] = []
        self._spans: list[tuple[int, ...]] = []
        self._variables: dict[str, int] = {}
        self._expressions: dict[str, int] = {}
        self._time_ns = 0

    def __len__(self) -> int:
        return len(self._events)

    def parameter(self, name: str, recorded: int) -> int:
        return self._variable(name, 0, recorded)

    def require(self, constraint: str, source: int = 0) -> int:
        return self.draft.add("constraints", self._expression(constraint), source)

    def buffer(self, name: str, role: Role, size: int = 0, address: int = 0) -> int:
        return self.draft.add("buffers", self.draft.text(name), role, address, size)

    def event(
        self,
        kind: Kind,
        address: Operand = 0,
        value: Operand = 0,
        extent: Operand | None = None,
        *,
        bank: int = 0,
        width: int = 4,
        link: int = 0,
        yields: tuple[str, int] | None = None,
        constraint: str | None = None,
        timeout_us: int = 0,
        source: int = 0,
        time_ns: int | None = None,
        flags: int = 0,
    ) -> int:
        """`yields` is the result's name and recorded value. An access's mask defaults to all bits,
        and the time to the last event's."""
        is_access = kind in layout.ACCESSES
        if extent is None:
            extent = layout.width_mask(width) if is_access else 0
        fields = dict.fromkeys(layout.EVENT.names or (), 0)
        for field, operand in {"address": address, "value": value, "extent": extent}.items():
            if isinstance(operand, str):
                flags |= layout.EXPRESSION_FLAGS[field]
            fields[field] = self._expression(operand) if isinstance(operand, str) else operand
        if yields:
            fields["variable"] = self._variable(yields[0], len(self) + 1, yields[1])
        if constraint:
            fields["constraint"] = self._expression(constraint)
        self._time_ns = self._time_ns if time_ns is None else time_ns
        fields.update(kind=kind, bank=bank, width=width if is_access or bank else 0, flags=flags)
        fields.update(link=link, timeout_us=timeout_us, source=source, time_ns=self._time_ns)
        self._events.append(tuple(fields.values()))
        return len(self) - 1

    def upload(self, address: int, data: bytes, source: int = 0) -> int:
        link = self.draft.dump(data)
        return self.event(Kind.UPLOAD, address, extent=len(data), link=link, source=source)

    def mark(self, text: str) -> int:
        return self.event(Kind.MARK, link=self.draft.text(text))

    def span(self, kind: SpanKind, label: str, first: int, last: int) -> None:
        self._spans.append((first, last, self.draft.text(label), kind, 0, 0))

    def to_bytes(self) -> bytes:
        """Refuses what a reader would."""
        self.draft.events = np.array(self._events, layout.EVENT)
        self.draft.spans = np.array(self._spans, layout.SPAN)
        data = b"".join(self.draft.pieces())
        Recording(data)
        return data

    def save(self, path: Path) -> Path:
        write_whole(path, [self.to_bytes()])
        return path

    def _variable(self, name: str, event_ref: int, recorded: int) -> int:
        if name in self._variables:
            raise BadInputError.at((), f"There is a variable {name} already.", "Rename one.")
        ref = self.draft.add("variables", self.draft.text(name), event_ref, recorded)
        self._variables[name] = ref
        return ref

    def _expression(self, text: str) -> int:
        if text not in self._expressions:
            terms = [*map(self._encoded, expressions.parse(text)), (expressions.END, 0)]
            refs = [self.draft.add("terms", code, 0, operand) for code, operand in terms]
            self._expressions[text] = refs[0]
        return self._expressions[text]

    def _encoded(self, term: expressions.Term) -> tuple[int, int]:
        if isinstance(term, str):
            return expressions.OPERATORS[term].code, 0
        if not isinstance(term, Named):
            return expressions.CONSTANT, term
        if term.name not in self._variables:
            fix = suggest(term.name, self._variables)
            raise BadInputError.at((), f"There is no variable {term.name} yet.", fix)
        return expressions.VARIABLE, self._variables[term.name]
