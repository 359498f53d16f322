# SPDX-License-Identifier: Apache-2.0
"""`boardyard trace`, through its own entry point."""

import json
from pathlib import Path

import pytest

RAILS = "t (s),cpu (W),gpu (W)\n" + "".join(f"{n},{1 if n < 4 else 3},10\n" for n in range(9))
MARKS = "name,start (s),end (s)\nidle,0,3\nwork,4,8\nblip,4.1,4.2\n"


@pytest.fixture
def trace(command_group):
    Path("rails.csv").write_text(RAILS)
    Path("bare.txt").write_text("a,b\n250,x\n750,x\n")
    return command_group("trace")


def energy(result):
    status, out, err = result
    assert status == 0, err
    return json.loads(out)["energy_j"]


@pytest.mark.parametrize(
    "options",
    [
        "--column current=a:mA --voltage 4 --rate 1000",
        "--column current=1:mA@cpu --voltage 4V --rate 1k",
        "--column Current=A:milliamps --voltage 4000mV --rate 1kHz",
        "--column a=current:mA --voltage 4v0 --rate 1ms",
        "--column a:mA --voltage 4,0 --rate 1000/s",
        "--column a=mA --voltage 4 --rate 1k",
        "--column current:a(mA) --voltage 4 --rate 1k",
    ],
)
def test_options_as_people_type_them(trace, options):
    assert energy(trace(f"summarize bare.txt --json {options}")) == pytest.approx(0.002)


@pytest.mark.parametrize("column", ["power=cpu", "cpu", "cpu (W)", "2"])
def test_naming_one_rail_leaves_out_the_others(trace, column):
    assert energy(trace("summarize rails.csv --json")) == 17 + 80
    result = trace("summarize rails.csv --json --column", column)
    assert energy(result) == 17
    assert "Leaving out the rails that no --column names: gpu." in result[2]


def test_a_marks_file_beside_the_file_is_found_and_named(trace):
    Path("rails.marks.csv").write_text(MARKS)
    _, out, err = trace("summarize rails.csv --operations 4 --idle idle")
    assert "rails.marks.csv" in err
    rows = {line.split()[0]: " ".join(line.split()[1:]) for line in out.splitlines() if line}
    assert rows["work"] == "1 4 4 s 13 W 52 J 8 J 13 J 2 J"
    assert rows["blip:"].startswith("It lasts 100 ms and holds 0 samples")
    assert "work" not in trace("summarize rails.csv --no-marks")[1]


def test_preview_shows_columns_and_then_what_blocks(trace):
    status, out, err = trace("preview bare.txt --column current=a")
    assert status == 2
    assert "1  a       current*" in out
    assert "bare.txt, line 1: 'a' has no unit." in err


@pytest.mark.parametrize("suffix", ["trace", "csv", "parquet"])
def test_convert(trace, suffix):
    assert trace(f"convert rails.csv --out out.{suffix}")[0] == 0
    assert energy(trace(f"summarize out.{suffix} --json")) == 97
    assert "exists already" in trace(f"convert rails.csv --out out.{suffix}")[2]


def test_convert_a_range(trace):
    assert trace("convert rails.csv --out part.csv --start 4 --end 6500ms")[0] == 0
    assert energy(trace("summarize part.csv --json")) == 26


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("summarize rails.csv --rate fast", "--rate: 'fast' is no rate."),
        ("summarize rails.csv --rate 0", "--rate: This should be greater"),
        ("summarize rails.csv --voltage 3A", "--voltage: '3A' is no voltage."),
        ("summarize rails.csv --time-unit weeks", "--time-unit: This should be 'ns'"),
        ("summarize rails.csv --column curent=1", "Did you mean 'current'?"),
        ("summarize rails.csv --column power=cpux", "rails.csv, line 1: No column is named"),
        ("summarize rails.csv --column cpux", "rails.csv, line 1: No column is named"),
        ("summarize rails.csv --column 0", "'0' does not say what a column holds."),
        ("summarize bare.txt --column b", "'b' does not say what a column holds."),
        ("summarize rails.csv --column power=2:mA", "'mA' is not a unit of power."),
        ("summarize rails.csv --operations 3", "Give a marks file (--marks)."),
        ("summarize rails.csv --marks bare.txt", "bare.txt, line 1: No columns are headed 'start'"),
        ("convert bare.txt --column power=a:W --out a.trace", "Give the sample rate (--rate)"),
        ("convert rails.csv --out rails.csv --force", "This is the file being read."),
        ("convert rails.csv --out a.xls", "Its suffix names no format."),
    ],
)
def test_bad_input_exits_2_with_one_message(trace, line, message):
    status, out, err = trace(line)
    assert (status, out, len(err.splitlines())) == (2, "", 1)
    assert message in err
    assert sorted(path.name for path in Path().iterdir()) == ["bare.txt", "rails.csv"]
