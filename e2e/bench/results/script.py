# SPDX-License-Identifier: Apache-2.0
"""The peer: what a researcher would write with PyArrow and SciPy, given the exported runs."""

from pathlib import Path

import numpy as np
from pyarrow import compute, csv
from scipy import stats


def means(runs: Path, metric: str, factors: list[str]) -> dict[tuple[str, ...], list[float]]:
    """Each cell's mean of its boots' means, with the ends of its interval."""
    keys = [f"param.{factor}" for factor in factors]
    table = csv.read_csv(runs).filter(compute.field("metric") == metric)
    boots = table.group_by([*keys, "boot"]).aggregate([("value", "mean")])
    figures = ["mean", "count", "stddev"]
    options = [None, None, compute.VarianceOptions(ddof=1)]
    cells = boots.group_by(keys).aggregate(
        [("value_mean", *each) for each in zip(figures, options, strict=True)]
    )
    mean, count, spread = (cells[f"value_mean_{figure}"].to_numpy() for figure in figures)
    ends = stats.t.interval(0.95, count - 1, mean, spread / np.sqrt(count))
    places = zip(*(map(str, cells[key].to_pylist()) for key in keys), strict=True)
    return dict(zip(places, np.column_stack([mean, *ends]).tolist(), strict=True))
