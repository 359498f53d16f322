# SPDX-License-Identifier: Apache-2.0
"""Refuses a table whose rows are of several devices, which would read as one at their mean."""

from collections.abc import Sequence

import numpy as np

from boardyard_schemas.files.errors import refusal
from boardyard_schemas.traces.importing.cells.headings import words_of
from boardyard_schemas.traces.importing.models import ColumnRole
from boardyard_schemas.traces.importing.planning.clock import Clock
from boardyard_schemas.traces.importing.planning.columns import Use, flag
from boardyard_schemas.traces.importing.source import Source

_DEVICE_WORDS = frozenset(
    ["index", "id", "uuid", "gpu", "rail", "channel", "ch", "sensor", "device", "domain", "name"]
)
_MOST_DEVICES = 32


def check_one_device(source: Source, uses: Sequence[Use], clock: Clock | None) -> None:
    for use in uses:
        labels = use.column.cells
        distinct = list(dict.fromkeys(labels))
        is_label = 1 < len(distinct) <= min(len(labels) / 2, _MOST_DEVICES)
        if (
            use.role is ColumnRole.IGNORE
            and not use.choice
            and is_label
            and _parts_rows(use, clock)
        ):
            raise refusal(
                f"The rows take turns among {len(distinct)} values of {use.column}.",
                "Give each rail a column or a file of its own. If they are all of one rail, "
                f"ignore that column ({flag(ColumnRole.IGNORE, use)}).",
                source.head_lines[labels.index(distinct[1])],
            )


def _parts_rows(use: Use, clock: Clock | None) -> bool:
    labels = use.column.cells
    changes = np.array(list(map(str.__ne__, labels, labels[1:])))
    names_devices = not _DEVICE_WORDS.isdisjoint(words_of(use.column.name))
    if names_devices and changes.mean() >= 0.5:
        return True
    if clock is None or (use.spelling.is_numeric and not names_devices):
        return False
    # Otherwise, each time must come again under another label.
    times = clock.head_ns.tolist()
    pairs = set(zip(times, labels, strict=True))
    return len(set(times)) < 0.7 * len(times) and len(pairs) > 0.95 * len(times)
