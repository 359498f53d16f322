# SPDX-License-Identifier: Apache-2.0
"""Turns intervals into the estimates that tables print, with digits that suit their column."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from boardyard_backend.analysis.estimators import ONE_CLUSTER, Interval
from boardyard_schemas.analysis.answers import Estimate, State

_FIXED_POINT = (1e-5, 1e12)
_WIDEST_SPAN = 4
"""In powers of ten. Past it, no one number of decimals suits all values."""
_MOST_DIGITS = 6


@dataclass(frozen=True)
class Printer:
    decimals: int | None
    """None gives each number three digits of its own."""
    unit: str
    signed: bool

    @classmethod
    def suiting(
        cls, intervals: Sequence[Interval], decimals: int | None, unit: str, *, signed: bool
    ) -> Self:
        return cls(_decimals_for(intervals) if decimals is None else decimals, unit, signed)

    def estimate(self, interval: Interval, confidence: float) -> Estimate:
        value, unit = interval.value + 0.0, self.unit  # -0.0 becomes 0.0
        if not math.isfinite(value):
            state: State = "nan" if math.isnan(value) else "inf" if value > 0 else "-inf"
            text = {"nan": "NaN", "inf": "∞", "-inf": "-∞"}[state]
            why = interval.why or "It is too large for a number."
            return Estimate(state=state, text=text, unit=unit, why=why)
        if interval.ends is None or not all(map(math.isfinite, interval.ends)):
            state = "single" if interval.why == ONE_CLUSTER else "unbounded"
            why = interval.why or "The interval is too wide for numbers."
            return Estimate(state=state, value=value, text=self.text(value), unit=unit, why=why)
        low, high = interval.ends
        attained = interval.confidence or 0
        weak = attained < confidence
        even = math.isclose(value - low, high - value, rel_tol=1e-6)
        low_text, high_text = self._ends_text(low, high)
        return Estimate(
            state="weak" if weak else "ok",
            value=value,
            low=low,
            high=high,
            confidence=attained,
            unit=unit,
            text=self.text(value),
            low_text=low_text,
            high_text=high_text,
            margin_text=self._margin_text(high / 2 - low / 2) if even else "",
            why=f"So few boots give only a {percent_text(attained)} interval." if weak else "",
        )

    def text(self, value: float) -> str:
        digits = self._digits(abs(value))
        if float(digits) == 0:
            return digits
        return ("-" if value < 0 else "+" if self.signed else "") + digits

    def _digits(self, size: float) -> str:
        if size >= _FIXED_POINT[1] or (self.decimals is None and 0 < size < _FIXED_POINT[0]):
            return f"{size:.2e}"
        own = max(2 - _power(size), 0) if size else 0
        return f"{size:.{own if self.decimals is None else self.decimals}f}"

    def _ends_text(self, low: float, high: float) -> tuple[str, str]:
        """Ends that would print alike are rounded outwards, so as not to claim an exact value."""
        texts = self.text(low), self.text(high)
        if low == high or texts[0] != texts[1] or "e" in texts[0]:
            return texts
        step = 10.0 ** -len(texts[0].partition(".")[2])
        return self.text(math.floor(low / step) * step), self.text(math.ceil(high / step) * step)

    def _margin_text(self, margin: float) -> str:
        """Never 0 unless it is, which would claim an exact value."""
        digits = self._digits(margin)
        return f"{margin:.1g}" if margin and float(digits) == 0 else digits


def percent_text(share: float) -> str:
    """Rounded down, so that it claims no more than holds."""
    return f"{math.floor(share * 1000 + 1e-9) / 10:g}%"


def _power(size: float) -> int:
    return math.floor(math.log10(size))


def _decimals_for(intervals: Sequence[Interval]) -> int | None:
    """Three digits for the largest value, two for the smallest, and one for a usual margin."""
    found = [(abs(each.value), _margin_of(each)) for each in intervals if math.isfinite(each.value)]
    margins = [margin for _, margin in found if margin]
    if not margins and all(size == int(size) for size, _ in found):
        return 0
    # A value that is lost in its own margin, as a change near 0 is, deserves no more digits.
    sizes = [max(size, margin) for size, margin in found if size or margin]
    large = max(size for size, _ in found) or max(sizes)
    small = min(*sizes, large)
    if small < _FIXED_POINT[0] or _power(large) - _power(small) > _WIDEST_SPAN:
        return None
    usual = -_power(statistics.median_low(margins)) if margins else 0
    return max(
        2 - _power(large), 1 - _power(small), min(usual, _MOST_DIGITS - 1 - _power(large)), 0
    )


def _margin_of(interval: Interval) -> float:
    margin = interval.ends[1] / 2 - interval.ends[0] / 2 if interval.ends else 0
    return margin if math.isfinite(margin) else 0
