# SPDX-License-Identifier: Apache-2.0
"""Reads sigrok-cli's `analog` output: lines such as `A0: 12.5 mV DC`, a channel at a time.

Its WAV output would be quicker to read, but names neither channels nor units, and in libsigrok
0.5.2 mishandles packets of changing size.
"""

import re
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from boardyard_lab.errors import LabError
from boardyard_schemas.traces import Measurand

_LINE = re.compile(
    r"(?P<input>.+): (?P<number>-?(?:\d+(?:\.\d+)?|inf|nan)) "
    r"(?P<prefix>[fpnµumk]?)(?P<unit>[VAW])(?: DC| AUTO)*",
    re.ASCII,
)
_PREFIXES = {"f": 1e-15, "p": 1e-12, "n": 1e-9, "µ": 1e-6, "u": 1e-6, "m": 1e-3, "": 1, "k": 1e3}
_UNITS = {"V": Measurand.VOLTAGE, "A": Measurand.CURRENT, "W": Measurand.POWER}
_MAX_LINE_BYTES = 1000
_MAX_KNOWN_LINES = 200_000
_MAX_UNMATCHED = 4_000_000


class AnalogOutput:
    """`check` is told what an input reads, and raises if that will not do."""

    def __init__(self, inputs: Sequence[str], check: Callable[[str, Measurand], None]) -> None:
        self._waiting: dict[str, list[float]] = {name: [] for name in inputs}
        self._check = check
        self._measurands: dict[str, Measurand] = {}
        # A converter has only so many values, so most lines have been seen before.
        self._known: dict[bytes, tuple[list[float], float]] = {}
        self._unfinished = b""

    def read(self, data: bytes) -> NDArray[np.float64]:
        """The samples that every input now has, one row an input, in volts, amperes or watts."""
        *lines, self._unfinished = (self._unfinished + data).split(b"\n")
        if len(self._unfinished) > _MAX_LINE_BYTES:
            raise _not_understood(self._unfinished)
        for line in lines:
            if found := self._known.get(line) or self._parse(line):
                found[0].append(found[1])
        count = min(map(len, self._waiting.values()))
        samples = np.array([waiting[:count] for waiting in self._waiting.values()])
        for name, waiting in self._waiting.items():
            del waiting[:count]
            if len(waiting) > _MAX_UNMATCHED:
                raise LabError(f"sigrok gives more samples of {name} than of the other inputs.")
        return samples

    def _parse(self, line: bytes) -> tuple[list[float], float] | None:
        if not line or (line.startswith(b"META ") and not self._measurands):
            return None
        found = _LINE.fullmatch(line.decode(errors="replace"))
        if found is None or found["input"] not in self._waiting:
            raise _not_understood(line)
        name, measurand = found["input"], _UNITS[found["unit"]]
        if name not in self._measurands:
            self._check(name, measurand)
        if self._measurands.setdefault(name, measurand) is not measurand:
            raise LabError(f"{name} changed from {self._measurands[name]} to {measurand}.")
        if len(self._known) > _MAX_KNOWN_LINES:
            self._known.clear()
        self._known[line] = self._waiting[name], float(found["number"]) * _PREFIXES[found["prefix"]]
        return self._known[line]


def _not_understood(line: bytes) -> LabError:
    return LabError(
        f"sigrok printed {line[:80].decode(errors='replace')!r}. Only an unbroken stream of "
        "volts, amperes or watts can be used: set the instrument to DC, with no hold and no frames."
    )
