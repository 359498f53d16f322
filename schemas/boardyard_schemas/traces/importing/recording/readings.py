# SPDX-License-Identifier: Apache-2.0
"""Watches the readings for what a user should know: overflows, negatives and unlikely sizes."""

from collections.abc import Iterator, Sequence

import numpy as np

from boardyard_schemas.traces.importing.errors import Tally
from boardyard_schemas.traces.importing.recording.samples import Window
from boardyard_schemas.traces.intake import MAX_VALUE
from boardyard_schemas.traces.models import Channel, Measurand

_LIKELY_PEAKS = {
    Measurand.CURRENT: (1e-8, 10, "A"),
    Measurand.VOLTAGE: (0.2, 400, "V"),
    Measurand.POWER: (1e-8, 1000, "W"),
}


class Readings:
    def __init__(self, channels: Sequence[Channel]) -> None:
        self._channels = channels
        self._peaks = [0.0] * len(channels)
        self._negatives = [Tally() for _ in channels]
        self._overflows = Tally()

    def watch(self, window: Window) -> None:
        """Makes an overflow, which SCPI instruments write as 9.9e37, a missing reading."""
        for channel, values in enumerate(window.values):
            low, high = np.fmin.reduce(values, initial=0), np.fmax.reduce(values, initial=0)
            if max(-low, high) >= MAX_VALUE:
                overflows = np.abs(values) >= MAX_VALUE
                self._overflows.add(int(overflows.sum()), int(window.lines[overflows.argmax()]))
                values[overflows] = np.nan
                low, high = np.fmin.reduce(values, initial=0), np.fmax.reduce(values, initial=0)
            self._peaks[channel] = max(self._peaks[channel], float(-low), float(high))
            if low < 0 and self._channels[channel].quantity is not Measurand.VOLTAGE:
                below = values < 0
                line = int(window.lines[below.argmax()])
                self._negatives[channel].add(int(np.count_nonzero(below)), line)

    def warnings(self, place: str) -> Iterator[str]:
        if self._overflows.count:
            yield f"Taken as missing, being out of range: {self._overflows.text('reading', place)}."
        for channel, peak, below in zip(self._channels, self._peaks, self._negatives, strict=True):
            name = f"The {channel.quantity} of {channel.rail}"
            if below.count:
                yield f"{name} is negative in {below.text('sample', place)}, counted as is."
            least, most, unit = _LIKELY_PEAKS[channel.quantity]
            # Beside a power, a tiny voltage is more likely an output that is off.
            may_be_off = unit == "V" and Channel(rail=channel.rail) in self._channels
            if peak > most or (0 < peak < least and not may_be_off):
                yield f"{name} peaks at {peak:.4g} {unit}, which is implausible. Check its unit."
