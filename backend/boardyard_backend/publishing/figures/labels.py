# SPDX-License-Identifier: Apache-2.0
"""Labels within the axes, each put where it covers the least ink."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.transforms import Transform

from boardyard_backend.publishing.figures.text import width_pt

_PALEST_INK = 200  # of 255; the grid is paler
_FAIR_SHARE = 0.06


class Spot(NamedTuple):
    """A point, and the sides of it on which a label would lie: -1, 0 or 1, right and up."""

    at: tuple[float, float]
    right: int
    up: int


class Label(NamedTuple):
    text: str
    size_pt: float
    spots: Sequence[Spot]
    """The best first."""
    transform: Transform
    clear_pt: float
    upright: bool = False
    optional: bool = False
    """Left out if no spot is fairly free."""


def place(canvas: FigureCanvasAgg, axes: Axes, labels: Sequence[Label]) -> None:
    """Call it once all else is in its place."""
    canvas.draw()  # type: ignore[no-untyped-call]
    picture = np.asarray(canvas.buffer_rgba())  # type: ignore[no-untyped-call]
    ink = picture[::-1, :, :3].min(axis=2) < _PALEST_INK
    for label in labels:
        boxes = [(spot, box) for spot in label.spots if (box := _box(axes, label, spot))]
        shares = [round(float(ink[box].mean()), 2) for _, box in boxes]
        if label.optional and min(shares, default=1) > _FAIR_SHARE:
            continue
        spot = label.spots[0]
        if boxes:
            spot, box = boxes[shares.index(min(shares))]
            ink[box] = True
        axes.annotate(
            label.text,
            spot.at,
            (spot.right * label.clear_pt, spot.up * label.clear_pt),
            xycoords=label.transform,
            textcoords="offset points",
            rotation=90 * label.upright,
            horizontalalignment=("right", "center", "left")[spot.right + 1],
            verticalalignment=("top", "center", "bottom")[spot.up + 1],
            fontsize=label.size_pt,
            bbox=None if label.optional else {"fc": "white", "alpha": 0.8, "lw": 0, "pad": 0.3},
            zorder=5,
        )


def _box(axes: Axes, label: Label, spot: Spot) -> tuple[slice, slice] | None:
    """Its rows and columns of pixels, if it is within the axes."""
    pixels = axes.figure.dpi / 72
    size = np.array([width_pt(label.text, label.size_pt), label.size_pt]) * pixels
    size = size[::-1] if label.upright else size
    sides = np.array([spot.right, spot.up])
    centre = label.transform.transform(spot.at) + sides * (label.clear_pt * pixels + size / 2)
    (left, foot), (right, top) = centre - size / 2, centre + size / 2
    if not (axes.bbox.contains(left, foot) and axes.bbox.contains(right, top)):
        return None
    return slice(int(foot), int(top) + 1), slice(int(left), int(right) + 1)
