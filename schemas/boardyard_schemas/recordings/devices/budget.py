# SPDX-License-Identifier: Apache-2.0
"""Counts what a file's repeats expand to, so that a few lines cannot ask for millions."""

from typing import Literal

from boardyard_schemas.recordings.devices.model import MAX_REGISTERS, BitField

Item = Literal["registers", "fields", "named values"]
LIMITS: dict[Item, int] = {"registers": MAX_REGISTERS, "fields": 200_000, "named values": 500_000}


class OverBudgetError(Exception):
    """Its text says which limit was passed."""


class Budget:
    """Is spent before anything is made."""

    def __init__(self) -> None:
        self._left = dict(LIMITS)

    def spend_on(self, item: Item, count: int) -> None:
        self._left[item] -= count
        if self._left[item] < 0:
            raise OverBudgetError(f"With its repeats, it has more than {LIMITS[item]:,} {item}.")

    def spend(self, copies: int, fields: list[BitField]) -> None:
        """For copies of a register with these fields."""
        self.spend_on("registers", copies)
        self.spend_on("fields", copies * len(fields))
        self.spend_on("named values", copies * sum(len(field.values) for field in fields))
