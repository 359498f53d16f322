# SPDX-License-Identifier: Apache-2.0
"""Cron lines and comparisons, which need no lab."""

from datetime import UTC, datetime, timedelta
from itertools import islice, pairwise, takewhile
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from boardyard_backend.schedules.comparing import compare
from boardyard_backend.schedules.times import check_timing, next_time, preview, times_after
from boardyard_schemas.problems import BadInputError
from boardyard_schemas.results import Quantity
from boardyard_schemas.schedules import FigureCheck, ScheduleRules, Timing

NEW_YEAR = datetime(2025, 1, 1, tzinfo=UTC)
ZONES = ["Europe/Berlin", "America/New_York", "America/Santiago", "Australia/Lord_Howe", "UTC"]


@pytest.mark.parametrize(
    ("cron", "after", "expected"),
    [
        ("30 2 * * *", "2025-03-29T12:00Z", ["03-30 03:00 +0200", "03-31 02:30 +0200"]),
        ("30 2 * * *", "2025-10-25T12:00Z", ["10-26 02:30 +0200", "10-27 02:30 +0100"]),
        ("30 2 * * *", "2025-10-26T01:10Z", ["10-27 02:30 +0100"]),
        ("0 */2 * * *", "2025-10-25T23:00Z", ["10-26 02:00 +0200", "10-26 04:00 +0100"]),
        ("0 2,3 * * *", "2025-03-29T12:00Z", ["03-30 03:00 +0200", "03-31 02:00 +0200"]),
        ("@hourly", "2025-10-25T23:30Z", ["10-26 02:00 +0200", "10-26 02:00 +0100"]),
    ],
)
def test_times_when_berlins_clocks_change(cron, after, expected):
    times = preview(Timing(cron=cron, zone="Europe/Berlin"), datetime.fromisoformat(after))
    assert [f"{time:%m-%d %H:%M %z}" for time in times.next_times[: len(expected)]] == expected


@pytest.mark.parametrize("zone", ZONES)
@pytest.mark.parametrize("cron", ["0 0 * * *", "45 1 * * *", "15 2 * * *", "30 23 * * *"])
def test_a_daily_time_comes_once_on_every_day_of_a_year(cron, zone):
    timing, local = Timing(cron=cron, zone=zone), ZoneInfo(zone)
    times = list(islice(times_after(timing, NEW_YEAR), 366))
    for earlier, later in pairwise(times):
        assert later.astimezone(local).date() - earlier.astimezone(local).date() == timedelta(1)
        assert next_time(timing, earlier + timedelta(minutes=45)) == later


@pytest.mark.parametrize("zone", ZONES[:3])
def test_an_hourly_time_keeps_its_pace_all_year(zone):
    times = times_after(Timing(cron="20 * * * *", zone=zone), NEW_YEAR)
    year = takewhile(lambda time: time.year == 2025, times)
    assert {later - earlier for earlier, later in pairwise(year)} == {timedelta(hours=1)}


@pytest.mark.parametrize(
    ("cron", "zone", "message"),
    [
        ("* * * * * *", "UTC", "cron: This does not have five fields"),
        ("0 24 * * *", "UTC", "cron: Bad hour"),
        ("0 0 */20 2 mon#2", "UTC", "cron: This time never comes"),
        ("@daily", "europe/berlin", "zone: .* Did you mean 'Europe/Berlin'"),
        ("@daily", "+2", "zone: .* Give a name such as"),
    ],
)
def test_a_wrong_timing(cron, zone, message):
    with pytest.raises(BadInputError, match=message):
        check_timing(Timing(cron=cron, zone=zone), NEW_YEAR)


TERMS = ["*", "1", "2", "5", "31", "L", "LW", "5L", "1#2", "mon", "feb", "1-5", "*/2", "2/3", "²"]
FIELDS = st.one_of(
    st.sampled_from(TERMS[:4]),
    st.builds(str.join, st.sampled_from(",-/"), st.lists(st.sampled_from(TERMS), max_size=2)),
)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(FIELDS, min_size=5, max_size=5), st.sampled_from(ZONES))
def test_any_line_is_refused_or_has_times(fields, zone):
    timing = Timing(cron=" ".join(fields).strip() or "?", zone=zone)
    try:
        check_timing(timing, NEW_YEAR)
    except BadInputError:
        return
    assert preview(timing, NEW_YEAR).next_times[0] > NEW_YEAR


def size(value, unit="B", origin="emulated"):
    return Quantity(value=value, unit=unit, origin=origin)


def checked(figures, history, *watches):
    rules = ScheduleRules(cron="@daily", watch=watches, history=3)
    earlier = [
        {name: FigureCheck(figure=name, actual=q, flagged=False) for name, q in summary.items()}
        for summary in history
    ]
    return {check.figure: check for check in compare(rules, figures, earlier)}


@pytest.mark.parametrize(
    ("worse", "median", "value", "flagged"),
    [
        ("higher", 1, 1.05, False),
        ("higher", 1, 1.051, True),
        ("higher", 1, 0.1, False),
        ("lower", 1, 0.94, True),
        ("lower", 1, 9, False),
        ("either", 1, 0.94, True),
        ("higher", -10, -9, True),
        ("higher", -10, -10.2, False),
        ("higher", 0, 0, False),
        ("higher", 0, 1e-9, True),
        ("higher", 1e-300, 1e300, True),
    ],
)
def test_only_a_worsening_past_the_tolerance_is_flagged(worse, median, value, flagged):
    checks = checked({"x": size(value)}, [{"x": size(median)}], {"figure": "x", "worse": worse})
    assert checks["x"].flagged == flagged


def test_the_median_is_of_the_last_few_of_the_same_unit_and_origin():
    history = [size(1, "KiB"), size(10), size(2, origin="measured"), size(90), size(20), size(99)]
    history = [{"x": quantity} for quantity in history]
    check = checked({"x": size(30)}, history, {"figure": "x"})["x"]
    assert (check.median, check.change_pct) == (20, 50)
    first = checked({"x": size(30, origin="modelled")}, history, {"figure": "x"})["x"]
    assert (first.median, first.flagged) == (None, False)


def test_a_name_covers_its_cells_and_a_missing_one_is_flagged():
    before = {f"x[n={n}]": size(1) for n in (1, 2, 3)}
    now = {"x[n=1]": size(2), "x[n=2]": size(2), "xy": size(2)}
    lenient = {"figure": "x[n=2]", "tolerance_pct": 200}
    checks = checked(now, [before], lenient, {"figure": "x"}, {"figure": "gone"})
    flags = {name: check.flagged for name, check in checks.items()}
    assert flags == {"x[n=1]": True, "x[n=2]": False, "x[n=3]": True, "gone": True}
