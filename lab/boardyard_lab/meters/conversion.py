# SPDX-License-Identifier: Apache-2.0
"""Turns an instrument's readings into a trace's channels, and says how."""

import textwrap
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from boardyard_lab.meters.protocol import MeterClock, MeterInfo
from boardyard_lab.meters.rails import RailSettings, Tap
from boardyard_schemas.base import Origin
from boardyard_schemas.traces import Channel, Measurand, SampleKind, TraceHeader

# No rail reaches this. SCPI says 9.9E37 for "out of range", and sigrok says infinity.
_OUT_OF_RANGE = 1e7
_SOURCE_CHARACTERS = 1000
_WARNING_CHARACTERS = 10_000
_UNITS = {Measurand.POWER: "W", Measurand.CURRENT: "A", Measurand.VOLTAGE: "V"}


class Conversion:
    """`inputs` names the rows of the readings, where those are not one for each tap."""

    def __init__(self, settings: RailSettings, inputs: Sequence[str] | None = None) -> None:
        self._settings = settings
        self._channels: list[Channel] = []
        rows, gains, offsets = [], [], []
        for position, (rail, quantity, probe) in enumerate(settings.taps):
            factors = {quantity: 1.0}
            # A voltage that was only stated gets no channel, where it would pass for a reading.
            if supply_v := settings.rails[rail].supply_v:
                factors[Measurand.POWER] = supply_v
            for made, factor in factors.items():
                self._channels.append(Channel(rail=rail, quantity=made))
                rows.append(inputs.index(probe.input) if inputs else position)
                gains.append(factor * probe.gain / (probe.shunt_ohms or 1))
                offsets.append(factor * probe.offset)
        self._rows, self._gains, self._offsets = rows, np.c_[gains], np.c_[offsets]

    def values(self, readings: ArrayLike) -> NDArray[np.float32]:
        """From one row an input, in volts, amperes or watts, to one row a channel."""
        taken = np.asarray(readings, np.float64)[self._rows]
        taken[~(np.abs(taken) < _OUT_OF_RANGE)] = np.nan
        values = taken * self._gains + self._offsets
        values[~(np.abs(values) < _OUT_OF_RANGE)] = np.nan
        return np.asarray(values, np.float32)

    def info(
        self,
        origin: Origin,
        instrument: str,
        clock: MeterClock,
        *,
        rate_hz: float | None = None,
        resolution_ns: int | None = None,
    ) -> MeterInfo:
        source = f"{instrument}. {'; '.join(map(self._describe, self._settings.taps))}."
        header = TraceHeader(
            origin=origin,
            source=textwrap.shorten(source, _SOURCE_CHARACTERS),
            channels=self._channels,
            total_rail=self._settings.total_rail,
            rate_hz=rate_hz,
            sample_kind=SampleKind.INSTANT,
            resolution_ns=resolution_ns,
        )
        overflow = textwrap.wrap(f"The source in full: {source}", _WARNING_CHARACTERS)
        return MeterInfo(
            header, clock, warnings=tuple(overflow if len(source) > _SOURCE_CHARACTERS else ())
        )

    def _describe(self, tap: Tap) -> str:
        rail, quantity, probe = tap
        facts = [f"{rail} {quantity} from {probe.input}"]
        if probe.shunt_ohms:
            facts.append(f"shunt {probe.shunt_ohms:.9g} Ω")
        if probe.gain != 1:
            facts.append(f"gain {probe.gain:.9g}")
        if probe.offset:
            facts.append(f"offset {probe.offset:.9g} {_UNITS[quantity]}")
        if supply_v := self._settings.rails[rail].supply_v:
            facts.append(f"at a stated {supply_v:.9g} V, not measured")
        return ", ".join(facts)
