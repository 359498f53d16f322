# SPDX-License-Identifier: Apache-2.0
"""The series that a trace summarises: its channels, and the power that follows from them."""

import numpy as np
from numpy.typing import NDArray

from boardyard_schemas.traces.models import Channel, Measurand, TraceHeader


class Series:
    """Gives each series a row: the channels, then each V x I power, then the sum of the rails.

    The peak of a product or a sum does not follow from its parts' peaks, so each needs its own row.
    """

    def __init__(self, header: TraceHeader) -> None:
        self.channels = list(header.channels)
        """What each row holds, but for the sum."""
        self._rows = {(c.rail, c.quantity): row for row, c in enumerate(self.channels)}
        self._products: list[tuple[int, int]] = []
        for rail in header.rails:
            self._derive_power(rail)

        self.power_rows = {
            rail: row
            for rail in header.rails
            if (row := self.row(rail, Measurand.POWER)) is not None
        }
        self.board_rail = header.rails[0] if len(header.rails) == 1 else header.total_rail
        """The rail that stands for the whole board, if one does."""
        self._summed = self.board_rail is None and len(self.power_rows) == len(header.rails)
        self.count = len(self.channels) + self._summed

    @property
    def total_row(self) -> int | None:
        """The whole board's power. A sum that lacked a rail would be wrong, so there is none."""
        if self.board_rail is not None:
            return self.power_rows.get(self.board_rail)
        return self.count - 1 if self._summed else None

    def row(self, rail: str, quantity: Measurand) -> int | None:
        return self._rows.get((rail, quantity))

    def from_channels(self, values: NDArray[np.float32]) -> NDArray[np.float32]:
        """Every series' samples, given every channel's."""
        if self.count == len(values):
            return values
        series = np.empty((self.count, values.shape[1]), np.float32)
        series[: len(values)] = values
        for row, (current, voltage) in enumerate(self._products, len(values)):
            np.multiply(values[current], values[voltage], out=series[row])
        if self._summed:
            total = np.zeros(values.shape[1])
            for row in self.power_rows.values():
                total += series[row]
            series[-1] = total
        return series

    def _derive_power(self, rail: str) -> None:
        current, voltage = self.row(rail, Measurand.CURRENT), self.row(rail, Measurand.VOLTAGE)
        if self.row(rail, Measurand.POWER) is None and current is not None and voltage is not None:
            self._rows[rail, Measurand.POWER] = len(self.channels)
            self.channels.append(Channel(rail=rail, quantity=Measurand.POWER))
            self._products.append((current, voltage))
