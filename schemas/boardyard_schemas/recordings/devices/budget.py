# SPDX-License-Identifier: Apache-2.0
"""Counts what a file's repeats expand to, so that a few lines cannot ask for millions."""

from boardyard_schemas.recordings.devices.model import (
    MAX_FIELDS,
    MAX_NAMED_VALUES,
    MAX_REGISTERS,
    BitField,
)


class OverBudgetError(Exception):
    """Its text says which limit was passed."""


class Budget:
    def __init__(self) -> None:
        self._spent = {"registers": 0, "fields": 0, "named values": 0}

    def spend(self, copies: int, fields: list[BitField]) -> None:
        """For copies of a register with these fields, before they are made."""
        for what, each, limit in (
            ("registers", 1, MAX_REGISTERS),
            ("fields", len(fields), MAX_FIELDS),
            ("named values", sum(len(field.values) for field in fields), MAX_NAMED_VALUES),
        ):
            self._spent[what] += copies * each
            if self._spent[what] > limit:
                raise OverBudgetError(f"With its repeats, it has more than {limit:,} {what}.")
