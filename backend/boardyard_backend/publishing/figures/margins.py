# SPDX-License-Identifier: Apache-2.0
"""Fits a figure around its axes. Its width is the paper's, and its height is what that takes."""

import math

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

_PAD_PT, _BETWEEN_PT = 1, 3
_MOST_ROUNDS = 5


class Margins:
    """They are whole points, so that no last digit of a float can change a file."""

    def __init__(
        self, axes: Axes, axes_height_pt: float, above: Artist | None, below: Artist | None
    ) -> None:
        self._axes, self._height_pt = axes, axes_height_pt
        self._above, self._below = above, below
        self._size: list[float] = []

    def fit(self, figure: Figure) -> None:
        above, below = (_height_pt(figure, artist) for artist in (self._above, self._below))
        width, height = figure.get_figwidth() * 72, self._height_pt
        left = right = top = bottom = 0
        # Moving the axes moves their ticks, and so what hangs over their edges.
        for _ in range(_MOST_ROUNDS):
            whole = above + top + height + bottom + below
            figure.set_figheight(whole / 72)
            across = max(width / 5, width - left - right)
            place = (left / width, (bottom + below) / whole, across / width, height / whole)
            self._axes.set_position(place)
            if (needed := self._overhangs_pt(figure)) == [left, right, top, bottom]:
                break
            left, right, top, bottom = needed
        self._size = figure.get_size_inches().tolist()

    def refit(self, figure: Figure) -> None:
        """Makes room for what a user has added, unless they have taken over the layout."""
        if figure.get_size_inches().tolist() == self._size and not figure.get_layout_engine():
            self.fit(figure)

    def _overhangs_pt(self, figure: Figure) -> list[int]:
        inner, outer = self._axes.bbox, self._axes.get_tightbbox() or self._axes.bbox
        sides = (inner.x0 - outer.x0, outer.x1 - inner.x1, outer.y1 - inner.y1, inner.y0 - outer.y0)
        return [math.ceil(pixels * 72 / figure.dpi) + _PAD_PT for pixels in sides]


def _height_pt(figure: Figure, artist: Artist | None) -> int:
    if artist not in figure.get_children() or not (artist and artist.get_visible()):
        return 0
    return math.ceil(artist.get_window_extent().height * 72 / figure.dpi) + _BETWEEN_PT
