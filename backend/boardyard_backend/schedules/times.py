# SPDX-License-Identifier: Apache-2.0
"""The moments that a cron line stands for in a time zone."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from functools import cache
from itertools import islice
from zoneinfo import ZoneInfo, available_timezones

from cronsim import CronSim, CronSimError

from boardyard_schemas.problems import BadInputError, FieldPath, suggest
from boardyard_schemas.schedules import Timing, TimingPreview

_PREVIEWED = 5
_SHORT_FORMS = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
    "@yearly": "0 0 1 1 *",
}


def check_timing(timing: Timing, at: datetime, within: FieldPath = ()) -> None:
    if timing.zone not in _zones():
        fix = suggest(timing.zone, _zones())
        if not fix.startswith("Did"):
            fix = "Give a name such as Europe/Berlin or UTC."
        raise BadInputError.at((*within, "zone"), "There is no such time zone.", fix)
    try:
        if len(_line(timing).split()) != 5:  # cronsim would take a sixth for seconds
            raise CronSimError("This does not have five fields")
        if next_time(timing, at) is None:
            raise CronSimError("This time never comes")
    except CronSimError as error:
        fix = "Give minute, hour, day, month and weekday, as in '30 2 * * mon-fri'."
        raise BadInputError.at((*within, "cron"), f"{error}.", fix) from error


def times_after(timing: Timing, after: datetime) -> Iterator[datetime]:
    """In UTC, each later than the last.

    A line for every hour keeps its pace when the clocks change. Any other follows the wall clock:
    a time that is repeated comes the first time, and one that is left out comes as the gap ends.
    """
    line, zone = _line(timing), ZoneInfo(timing.zone)
    local = after.astimezone(zone)
    every_hour = line.split()[1] in ("*", "*/1")
    for time in CronSim(line, local if every_hour else local.replace(tzinfo=None)):
        moment = time.astimezone(UTC) if every_hour else _when_clocks_reach(time, zone)
        if moment > after:
            yield moment
            after = moment


def next_time(timing: Timing, after: datetime) -> datetime | None:
    return next(times_after(timing, after), None)


def preview(timing: Timing, after: datetime) -> TimingPreview:
    times = islice(times_after(timing, after), _PREVIEWED)
    return TimingPreview(
        in_words=CronSim(_line(timing), after).explain(),
        next_times=tuple(time.astimezone(ZoneInfo(timing.zone)) for time in times),
    )


def _when_clocks_reach(wall: datetime, zone: ZoneInfo) -> datetime:
    while True:
        moment = wall.replace(tzinfo=zone, fold=0).astimezone(UTC)
        if moment.astimezone(zone).replace(tzinfo=None) == wall:
            return moment
        wall += timedelta(minutes=1)


def _line(timing: Timing) -> str:
    return _SHORT_FORMS.get(timing.cron.lower(), timing.cron)


@cache
def _zones() -> set[str]:
    return available_timezones() - {"localtime"}  # which would differ between backends
