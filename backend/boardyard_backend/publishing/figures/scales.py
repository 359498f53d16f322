# SPDX-License-Identifier: Apache-2.0
"""Axes of numbers, and the lines drawn across them."""

import math
from collections.abc import Iterable

from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullFormatter

from boardyard_backend.publishing.figures.style import FAINT_INK, SMALL_PT
from boardyard_backend.publishing.figures.text import fitted
from boardyard_schemas.analysis.exhibits import Exhibit
from boardyard_schemas.problems import BadInputError

# Matplotlib overflows on the way to the ends of a float's range.
_LARGEST = 1e100
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def require_drawable(numbers: Iterable[float | None]) -> None:
    if any(number and not 1 / _LARGEST <= abs(number) <= _LARGEST for number in numbers):
        message = f"A figure cannot hold a number beyond {_LARGEST:g} or {1 / _LARGEST:g}."
        raise BadInputError.at(("kind",), message, "Make it a table, or exclude that run.")


def number_ticks(axis: Axis, *, bins: int = 6) -> None:
    """Labels that each say their whole number. Call it once the limits are set."""
    low, high = sorted(axis.get_view_interval())
    axis.set_major_formatter(FuncFormatter(lambda value, _: _tick(value, high - low, axis)))
    axis.set_minor_formatter(NullFormatter())
    if axis.get_scale() != "log" or high / low < 4:
        axis.set_major_locator(MaxNLocator(bins, steps=[1, 2, 2.5, 5, 10]))
    elif high / low < 100:
        axis.set_major_locator(LogLocator(subs=(1, 2, 5)))


def _tick(value: float, extent: float, axis: Axis) -> str:
    if axis.get_scale() != "log" and abs(value) < extent * 1e-9:
        return "0"
    if 1e-4 <= abs(value) < 1e6:
        text = f"{value:,.12g}" if abs(value) >= 1e4 else f"{value:.12g}"
    else:
        mantissa, exponent = f"{value:.11e}".split("e")
        power = "10" + str(int(exponent)).translate(_RAISED)
        factor = float(mantissa)
        text = power if factor == 1 else f"{factor:.12g}\N{MULTIPLICATION SIGN}{power}"
    return text.replace("-", "\N{MINUS SIGN}")


def draw_references(axes: Axes, exhibit: Exhibit, room_pt: float) -> list[str]:
    """Returns a remark for each that has no place on its axis."""
    remarks = []
    if exhibit.baseline:
        level = 1 if exhibit.baseline.relation == "ratio" else 0
        if level or axes.get_yscale() != "log":
            axes.axhline(level, color=FAINT_INK, linewidth=0.5, zorder=1.5)
    for reference in exhibit.references:
        across = reference.axis == "y"
        if reference.value <= 0 and (axes.get_yscale() if across else axes.get_xscale()) == "log":
            remarks.append(f"The line at {reference.value:g} has no place on a log axis.")
            continue
        rule = axes.axhline if across else axes.axvline
        rule(reference.value, color=FAINT_INK, linewidth=0.7, linestyle=(0, (5, 2)), zorder=4)
        axes.annotate(
            fitted(reference.label, room_pt, SMALL_PT, 1),
            (1, reference.value) if across else (reference.value, 1),
            xycoords=axes.get_yaxis_transform() if across else axes.get_xaxis_transform(),
            xytext=(-1, 1.5) if across else (-1.5, -1),
            textcoords="offset points",
            rotation=0 if across else 90,
            horizontalalignment="right",
            verticalalignment="bottom" if across else "top",
            fontsize=SMALL_PT,
            bbox={"facecolor": "white", "alpha": 0.8, "linewidth": 0, "pad": 0.5},
            zorder=5,
        )
    return remarks


def plotted(values: Iterable[float | None]) -> list[float]:
    """NaN is where Matplotlib breaks a line."""
    return [math.nan if value is None else value for value in values]
