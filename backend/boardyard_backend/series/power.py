# SPDX-License-Identifier: Apache-2.0
"""Power at 10 Hz: `power` holds each board's total, and `rail_power` its rails."""

from collections.abc import Iterator, Mapping

from boardyard_backend.series.influx import Influx, Point
from boardyard_schemas.farm import RecentPower
from boardyard_schemas.traces.models import Rollup

STEP_NS = 100_000_000


def power_points(rollup: Rollup, epoch_ns: int, tags: Mapping[str, str]) -> Iterator[Point]:
    tags = {**tags, "origin": rollup.origin}
    series = [("rail_power", {**tags, "rail": rail}, means) for rail, means in rollup.rails.items()]
    if rollup.total is not None:
        series.append(("power", dict(tags), rollup.total))
    for measurement, series_tags, means in series:
        for time_ns, mean in zip(rollup.times_ns, means, strict=True):
            if mean is not None:
                yield Point(measurement, series_tags, {"watts": mean}, epoch_ns + time_ns)


def recent_power(influx: Influx, start_ms: int) -> tuple[RecentPower, ...]:
    found = influx.query(
        f"SELECT watts FROM power WHERE time >= {start_ms}ms GROUP BY board, origin"
    )
    return tuple(
        RecentPower(
            board=series["tags"]["board"],
            origin=series["tags"]["origin"],
            times_ms=tuple(time_ms for time_ms, _ in series["values"]),
            power_w=tuple(watts for _, watts in series["values"]),
        )
        for series in found
    )
