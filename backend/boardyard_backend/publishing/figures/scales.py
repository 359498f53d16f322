# SPDX-License-Identifier: Apache-2.0
"""Axes of numbers."""

import math
from collections.abc import Iterable, Sequence

import numpy as np
from matplotlib.axis import Axis, XAxis
from matplotlib.ticker import (
    FixedLocator,
    FuncFormatter,
    Locator,
    LogLocator,
    MaxNLocator,
    NullFormatter,
    NullLocator,
)

from boardyard_backend.publishing.figures.style import SMALL_PT
from boardyard_backend.publishing.figures.text import width_pt
from boardyard_schemas.problems import BadInputError

# Matplotlib overflows on the way to the ends of a float's range.
_LARGEST = 1e100
_NARROWEST = 1e-9
_MOST_BINS = 12


def require_drawable(numbers: Iterable[float | None]) -> None:
    if any(number and not 1 / _LARGEST <= abs(number) <= _LARGEST for number in numbers):
        message = f"A figure cannot hold a number beyond {_LARGEST:g} or {1 / _LARGEST:g}."
        raise BadInputError.at(("kind",), message, "Make it a table, or exclude that run.")


def widened(low: float, high: float) -> tuple[float, float]:
    """A range with room for ticks, if its ends are as good as equal."""
    if high - low > _NARROWEST * abs(high):
        return low, high
    return low - (abs(low) or 1) / 10, high + (abs(high) or 1) / 10


def number_ticks(axis: Axis, room_pt: float) -> None:
    """Labels that each say their whole number. Call it once the limits are set."""
    low, high = axis.get_view_interval()
    log = axis.get_scale() == "log"
    noise = 0 if log else (high - low) * _NARROWEST
    axis.set_major_formatter(FuncFormatter(lambda tick, _: _text(tick * (abs(tick) > noise))))
    axis.set_minor_formatter(NullFormatter())
    most = min(_MOST_BINS, int(room_pt / (38 if isinstance(axis, XAxis) else 18)))
    locators: list[Locator] = []
    if log and high / low >= 4:
        locators += [LogLocator(subs=(1, 2, 5))] if high / low < 100 else []
        locators += [LogLocator(numticks=count) for count in range(most + 2, 1, -1)]
    else:
        locators += [MaxNLocator(bins, steps=[1, 2, 2.5, 5, 10]) for bins in range(most, 0, -1)]
    for locator in locators:
        axis.set_major_locator(locator)
        if _have_room(axis, [tick for tick in locator() if low <= tick <= high], room_pt):
            break


def tick_at(axis: Axis, places: Sequence[float], room_pt: float) -> None:
    """Moves the ticks to the values that were tried, if their labels have room there."""
    if _have_room(axis, places, room_pt):
        axis.set_major_locator(FixedLocator(places))
        axis.set_minor_locator(NullLocator())


def _have_room(axis: Axis, ticks: Sequence[float], room_pt: float) -> bool:
    scale = axis.get_transform().transform
    along = np.interp(scale(np.array(ticks)), scale(axis.get_view_interval()), (0, room_pt))
    level = isinstance(axis, XAxis)
    sizes = np.array([width_pt(_text(tick), SMALL_PT) if level else SMALL_PT for tick in ticks])
    return bool(np.all(np.diff(along) > (sizes[:-1] + sizes[1:]) / 2 + 3))


def _text(value: float) -> str:
    if value == 0:
        return "0"
    if 1e-4 <= abs(value) < 1e6:
        text = f"{value:,.12g}" if abs(value) >= 1e4 else f"{value:.12g}"
    else:
        mantissa, exponent = f"{value:.11e}".split("e")
        text = f"{float(mantissa):.12g}e{int(exponent)}"
    return text.replace("-", "\N{MINUS SIGN}")


def plotted(values: Iterable[float | None]) -> list[float]:
    """NaN is where Matplotlib breaks a line."""
    return [math.nan if value is None else value for value in values]
