# SPDX-License-Identifier: Apache-2.0
"""What every export holds: a range's samples of every series, its markers, and their origin."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from boardyard_schemas.problems import BadInputError
from boardyard_schemas.traces.lanes import Lanes
from boardyard_schemas.traces.models import Gap, Marker, Measurand, Phase, TraceInfo
from boardyard_schemas.traces.reader import Samples, Trace
from boardyard_schemas.traces.series import Series

_UNITS = {Measurand.POWER: "W", Measurand.CURRENT: "A", Measurand.VOLTAGE: "V"}


class Signal(NamedTuple):
    """A series. The rail's name says so if it includes the others."""

    rail: str
    quantity: Measurand

    @property
    def name(self) -> str:
        return f"{self.rail} {self.quantity}"

    @property
    def unit(self) -> str:
        return _UNITS[self.quantity]


class Excerpt:
    """A trace that grows meanwhile is exported as far as it had got."""

    def __init__(
        self, trace: Trace, start_ns: int | None, end_ns: int | None, lanes: Lanes | None = None
    ) -> None:
        info = trace.info()
        first_ns, last_ns = info.start_ns or 0, info.end_ns or 0
        self.trace = trace
        self.lanes = lanes
        self.header = info.header
        self.start_ns = first_ns if start_ns is None else max(start_ns, first_ns)
        self.end_ns = last_ns if end_ns is None else min(end_ns, last_ns)
        self.stats = trace.window(self.start_ns, max(self.start_ns, self.end_ns))
        if not self.stats.samples:
            fix = f"The trace runs from {first_ns / 1e9:.9g} s to {last_ns / 1e9:.9g} s."
            raise BadInputError.at((), "The range holds no samples.", fix)
        self._series = Series(info.header)
        self.signals = self._name_series()
        self.info = self._narrow(info)
        """The trace's description, with only what touches the range."""

    def blocks(self) -> Iterator[Samples]:
        """With one row of values for each of `signals`."""
        for number, block in enumerate(self.trace.samples(self.start_ns, self.end_ns)):
            values = self._series.from_channels(block.values)
            yield replace(block, values=values, after_gap=block.after_gap and number > 0)

    def _name_series(self) -> list[Signal]:
        def unused(name: str) -> str:
            return unused(f"{name}'") if name in self.header.rails else name

        total = self.header.total_rail
        names = {rail: rail for rail in self.header.rails}
        if total is not None and "total" not in total.lower():
            names[total] = unused(f"{total} total")
        signals = [Signal(names[c.rail], c.quantity) for c in self._series.channels]
        if self._series.count > len(signals):
            signals.append(Signal(unused("total"), Measurand.POWER))
        return signals

    def _narrow(self, info: TraceInfo) -> TraceInfo:
        def touches(span: Gap | Phase) -> bool:
            ends_ns = self.end_ns if span.end_ns is None else span.end_ns
            return span.start_ns < self.end_ns and ends_ns >= self.start_ns

        def holds(marker: Marker) -> bool:
            return self.start_ns <= marker.time_ns <= self.end_ns

        return info.model_copy(
            update={
                "samples": self.stats.samples,
                "start_ns": self.start_ns,
                "end_ns": self.end_ns,
                "gaps": list(filter(touches, info.gaps)),
                "markers": list(filter(holds, info.markers)),
                "phases": list(filter(touches, info.phases)),
            }
        )
