# SPDX-License-Identifier: Apache-2.0
"""Lines across a figure: the exhibit's own, and the level at which a baseline is matched."""

from matplotlib.axes import Axes

from boardyard_backend.publishing.figures.labels import Label, Spot
from boardyard_backend.publishing.figures.style import FAINT_INK, SMALL_PT
from boardyard_backend.publishing.figures.text import fitted
from boardyard_schemas.analysis.answers import Chart
from boardyard_schemas.analysis.exhibits import Baseline, Reference

_LONGEST_LABEL_PT = 100
# Along the line as a share of the axes, and to which side of there the label runs.
_ALONG = ((1, -1), (0, 1), (0.5, 0), (0.75, 0), (0.25, 0))


def draw_baseline(axes: Axes, baseline: Baseline) -> None:
    level = 1 if baseline.relation == "ratio" else 0
    if level or axes.get_yscale() != "log":
        axes.axhline(level, color=FAINT_INK, linewidth=0.5, zorder=1.5)


def has_a_place(chart: Chart, reference: Reference) -> bool:
    axis = chart.y if reference.axis == "y" else chart.x
    if axis.categories:
        return -0.5 <= reference.value <= len(axis.categories) - 0.5
    return reference.value > 0 or not axis.log


def draw_reference(axes: Axes, reference: Reference) -> Label:
    level, value = reference.axis == "y", reference.value
    rule = axes.axhline if level else axes.axvline
    rule(value, color=FAINT_INK, linewidth=0.7, linestyle=(0, (5, 2)), zorder=4)
    # Matplotlib would leave a line past the data on the very edge.
    axes.update_datalim([(value, value)], updatex=not level, updatey=level)
    spots = [
        Spot((share, value), way, side) if level else Spot((value, share), -side, way)
        for side in (1, -1)
        for share, way in _ALONG
    ]
    text = fitted(reference.label, _LONGEST_LABEL_PT, SMALL_PT, 1)
    transform = axes.get_yaxis_transform() if level else axes.get_xaxis_transform()
    return Label(text, SMALL_PT, spots, transform, clear_pt=1.5, upright=not level)
