# SPDX-License-Identifier: Apache-2.0
"""An x axis of names: level, wrapped or upright, with outer factors bracketed beneath."""

import math
from collections.abc import Sequence
from itertools import groupby

from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.transforms import offset_copy

from boardyard_backend.publishing.figures.style import INK, LEADING, SMALL_PT, PaperFigure
from boardyard_backend.publishing.figures.text import drawable, fitted, line_count, width_pt

_LINE_PT = SMALL_PT * LEADING
_UPRIGHT_PT = 80
_TICK_PT, _BRACKET_PT, _BETWEEN_PT = 4.5, 2, 2


def name_places(
    figure: PaperFigure, axes: Axes, labels: Sequence[Sequence[str]], room_pt: float
) -> None:
    """Each label has a part for each factor, outermost first."""
    slot_pt = room_pt / len(labels)
    levels = [_groups(labels, level) for level in range(len(labels[0]) - 1)]
    if slot_pt < _LINE_PT * 0.9 or any(
        not _stands_level(name, len(places) * slot_pt) for level in levels for name, places in level
    ):
        labels, levels = [[", ".join(label)] for label in labels], []
    ticks_pt = depth_pt = _TICK_PT + _set_ticks(axes, [label[-1] for label in labels], slot_pt)
    for level in reversed(levels):
        depth_pt += _BRACKET_PT
        depth_pt += max(_bracket(figure, axes, *group, slot_pt, depth_pt) for group in level)
    axes.xaxis.labelpad += depth_pt - ticks_pt


def stride(slot_pt: float) -> int:
    """Names are left out where there is less than a line's room for each."""
    return math.ceil(0.9 * _LINE_PT / slot_pt)


def _groups(labels: Sequence[Sequence[str]], level: int) -> list[tuple[str, list[int]]]:
    groups = groupby(range(len(labels)), lambda place: labels[place][: level + 1])
    return [(parts[-1], list(places)) for parts, places in groups]


def _stands_level(name: str, room_pt: float) -> bool:
    whole = drawable(name)
    if width_pt(whole, SMALL_PT) <= room_pt - _BETWEEN_PT:
        return True
    return room_pt > 30 and width_pt(whole, SMALL_PT) < 2.3 * room_pt


def _set_ticks(axes: Axes, names: list[str], slot_pt: float) -> float:
    """Returns the height that they take."""
    places = range(0, len(names), stride(slot_pt))
    if slot_pt > _UPRIGHT_PT / 2 or all(_stands_level(name, slot_pt) for name in names):
        texts = [fitted(names[place], slot_pt - _BETWEEN_PT, SMALL_PT, 4) for place in places]
        axes.set_xticks(places, texts)
        return _LINE_PT * max(map(line_count, texts))
    most_lines = max(1, int(slot_pt / _LINE_PT))
    texts = [fitted(names[place], _UPRIGHT_PT, SMALL_PT, most_lines) for place in places]
    axes.set_xticks(places, texts, rotation=90, multialignment="right")
    return max(width_pt(text, SMALL_PT) for text in texts) + 1


def _bracket(
    figure: PaperFigure, axes: Axes, name: str, places: list[int], slot_pt: float, depth_pt: float
) -> float:
    """Returns the height that it takes."""
    beneath = offset_copy(axes.get_xaxis_transform(), figure, y=-depth_pt, units="points")
    ends = (places[0] - 0.4, places[-1] + 0.4)
    axes.add_artist(Line2D(ends, (0, 0), transform=beneath, color=INK, lw=0.4, clip_on=False))
    text = fitted(name, len(places) * slot_pt - _BETWEEN_PT, SMALL_PT, 4)
    axes.annotate(
        text,
        (sum(ends) / 2, 0),
        xycoords=axes.get_xaxis_transform(),
        xytext=(0, -depth_pt - 1.5),
        textcoords="offset points",
        horizontalalignment="center",
        verticalalignment="top",
        fontsize=SMALL_PT,
    )
    return _LINE_PT * line_count(text) + 1
