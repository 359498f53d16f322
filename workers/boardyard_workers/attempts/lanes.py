# SPDX-License-Identifier: Apache-2.0
"""A board's lanes of intervals, gathered on its clock and then put on the trace's."""

from collections.abc import Iterable
from itertools import islice
from pathlib import Path

import numpy as np

from boardyard_schemas.base import Origin
from boardyard_schemas.traces.lanes import (
    MAX_INTERVALS,
    MAX_LANE_ROWS,
    MAX_LANES,
    IntervalLane,
    LaneRow,
    Lanes,
)
from boardyard_workers.attempts.alignment import Fit
from boardyard_workers.attempts.board_times import checked_times
from boardyard_workers.attempts.findings import MAX_NAME_LENGTH, check_name
from boardyard_workers.experiments import CheckFailedError, Interval

_Row = list[Interval]


class GatheredLanes:
    def __init__(self) -> None:
        self._lanes: dict[str, list[_Row]] = {}

    def __bool__(self) -> bool:
        return bool(self._lanes)

    def add(self, name: str, intervals: Iterable[Interval], latest_ns: int) -> None:
        """`latest_ns` is the most that the board's clock can show by now."""
        check_name("lane", name, taken=False)
        if name not in self._lanes and len(self._lanes) == MAX_LANES:
            raise CheckFailedError(f"A board may have {MAX_LANES} lanes in a run. Use fewer.")
        room = MAX_INTERVALS - sum(len(row) for rows in self._lanes.values() for row in rows)
        given = list(islice(intervals, room + 1))
        if len(given) > room:
            raise CheckFailedError(
                f"A board's lanes may hold {MAX_INTERVALS:,} intervals in a run, and '{name}' "
                "goes past that. Join neighbours of one label, or show a shorter stretch."
            )
        earlier = [interval for row in self._lanes.get(name, ()) for interval in row]
        self._lanes[name] = _stacked(name, earlier + _checked(name, given, latest_ns))

    def write(self, path: Path, fit: Fit, origin: Origin) -> None:
        rows = [row for rows in self._lanes.values() for row in rows]
        labels = sorted({interval.label for row in rows for interval in row})
        numbers = {label: number for number, label in enumerate(labels)}

        def placed(row: _Row) -> LaneRow:
            times_ns = fit.trace_times(np.array([each[:2] for each in row]).ravel()).tolist()
            return LaneRow(
                starts_ns=times_ns[::2],
                ends_ns=times_ns[1::2],
                labels=[numbers[each.label] for each in row],
            )

        ends_ns = [time_ns for row in rows for time_ns in (row[0].start_ns, row[-1].end_ns)]
        lanes = Lanes(
            origin=origin,
            uncertainty_ns=fit.worst_ns(min(ends_ns), max(ends_ns)) if rows else 0,
            labels=labels,
            lanes=[
                IntervalLane(name=name, rows=list(map(placed, rows)))
                for name, rows in self._lanes.items()
            ],
        )
        path.write_text(lanes.model_dump_json(), encoding="utf-8")


def _checked(lane: str, given: list[Interval], latest_ns: int) -> list[Interval]:
    whose = f"the lane '{lane}'"
    starts_ns = checked_times([start_ns for start_ns, _, _ in given], whose, latest_ns)
    ends_ns = checked_times([end_ns for _, end_ns, _ in given], whose, latest_ns)
    if (backwards := np.flatnonzero(ends_ns < starts_ns)).size:
        raise CheckFailedError(f"Interval {backwards[0] + 1:,} of {whose} ends before it starts.")
    labels = [str(label) for _, _, label in given]
    shown = {label: _printable(label) or lane for label in set(labels)}
    return list(map(Interval, starts_ns.tolist(), ends_ns.tolist(), [shown[at] for at in labels]))


def _printable(label: str) -> str:
    """A label may come from the board, as a task's name does, so an odd one fails no run."""
    return "".join(c if c.isprintable() else "\ufffd" for c in label.strip()[:MAX_NAME_LENGTH])


def _stacked(lane: str, intervals: list[Interval]) -> list[_Row]:
    """Each in the first row that is free by its start, an enclosing one above those inside it."""
    rows: list[_Row] = []
    for interval in sorted(intervals, key=_stacking_order):
        for row in rows:
            if row[-1].end_ns <= interval.start_ns:
                row.append(interval)
                break
        else:
            if len(rows) == MAX_LANE_ROWS:
                raise CheckFailedError(
                    f"More than {MAX_LANE_ROWS} intervals of the lane '{lane}' overlap at "
                    f"{interval.start_ns} ns. Spread them over several lanes."
                )
            rows.append([interval])
    return rows


def _stacking_order(interval: Interval) -> tuple[int, bool, int]:
    """One of no length fits in before the others that start with it."""
    return interval.start_ns, interval.end_ns > interval.start_ns, -interval.end_ns
