# SPDX-License-Identifier: Apache-2.0
"""Files in the shapes of particular meters, with those meters' traps."""

import io
import json
import os
import struct
import zipfile
from datetime import datetime, timedelta
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet
import pyjls
import pytest

from boardyard_schemas.problems import BadInputError
from boardyard_schemas.traces import Trace
from boardyard_schemas.traces.importing.importer import import_trace
from boardyard_schemas.traces.importing.models import ImportOptions
from boardyard_schemas.traces.importing.summary import summarize_file

REAL_FILES = os.environ.get("BOARDYARD_SAMPLE_POWER")
AMPERES = [(100 + n * 37 % 90) / 1000 for n in range(600)]


def even(step_s):
    return [n * step_s for n in range(len(AMPERES))]


def test_monsoon_stamps_microseconds_in_bursts(imported, trapezoid):
    zero = 1_756_000_000_000_000
    times = [n // 50 * 10_000 + n % 50 * 2 // 3 for n in range(600)]
    rows = (f"{zero + t},{a * 1000},4.2,\n" for t, a in zip(times, AMPERES, strict=True))
    marks = f"inference_index,start_us,end_us,duration_us\n0,{zero + 2000},{zero + 4000},2000\n"
    found = imported("Time(ms),Main(mA),Main Voltage(V),\n" + "".join(rows), marks=marks)
    assert found.energy_j == pytest.approx(4.2 * trapezoid(times, AMPERES) / 1e6)
    [phase] = found.phases
    assert (phase.name, phase.start_ns, phase.total.energy_j) == ("inference", 2_000_000, None)


def test_monsoon_may_head_seconds_as_milliseconds(imported, trapezoid):
    for step in (0.2, 0.0002):
        rows = (f"{n * step:.4f},{a * 1000},4,\n" for n, a in enumerate(AMPERES))
        found = imported("Time(ms),Main(mA),Main Voltage(V),\n" + "".join(rows))
        assert found.energy_j == pytest.approx(4 * trapezoid(even(2e-4), AMPERES))


@pytest.mark.parametrize(
    ("heading", "step"),
    [("timestamp (μs),power (μA),pins (D0-D7)", 10), ("Timestamp(ms),Current(uA),D0-D7", 0.01)],
)
def test_ppk2(imported, trapezoid, heading, step):
    rows = (f"{n * step:g},{a * 1e6},{n % 2}1000000\n" for n, a in enumerate(AMPERES))
    found = imported(f"{heading}\n{''.join(rows)}", voltage_v=3)
    assert found.energy_j == pytest.approx(3 * trapezoid(even(1e-5), AMPERES))
    with Trace.open(found.path) as trace:
        assert trace.header.digital == [f"D{line}" for line in range(8)]
        assert next(trace.samples(0, 20_000)).digital[:3].tolist() == [[0, 1], [1, 1], [0, 0]]


def test_keysight_counts_samples_and_may_lose_some(imported, trapezoid):
    head = 'N6705C exported datalog\n\n"Sample interval: 0.002"\n\nSample,"Curr avg 3","Volt avg 4"'
    rows = [f"{n + 1000 * (n >= 300)},{a},12" for n, a in enumerate(AMPERES)]
    halves = (trapezoid(even(0.002)[:300], half) for half in (AMPERES[:300], AMPERES[300:]))
    assert imported("\n".join([head, *rows, ""])).energy_j == pytest.approx(12 * sum(halves))


def test_keithley_has_units_in_cells_and_time_in_three_columns(imported, refused, trapezoid):
    head = "Style,Standard\nCount,600\n"
    head += "Index,Reading,Unit,Value,Unit,Sense,Date,Time,Fractional Seconds"
    start, rows = datetime(2025, 4, 17, 23, 59, 59), []  # noqa: DTZ001
    for n, amperes in enumerate(AMPERES):
        when = start + timedelta(milliseconds=5 * n)
        rows.append(f"{n},{amperes},Amp DC,5,Volt DC,2W,{when:%m/%d/%Y,%H:%M:%S,.%f}")
    text = "\n".join([head, *rows, ""])
    assert imported(text).energy_j == pytest.approx(5 * trapezoid(even(0.005), AMPERES))
    changed = text.replace("9,0.163,Amp DC", "9,0.163,Volt DC", 1)
    assert "line 13: 'Volt DC' under 'Unit' is not in a unit of current" in refused(changed)


def test_smartpower_starts_with_stale_rows(imported):
    parts = ("volts_mV", "ampere_mA", "watt_mW", "status_b")
    ports = ("ps_ippwr", "dev_ippwr-ch0", "dev_ippwr-ch1")
    lines = ["utctime,sm_mstime," + ",".join(f"{port}-{part}" for port in ports for part in parts)]
    stale = [(n * 20e-6, n * 50) for n in range(100)]
    for host_s, meter_ms in stale + [(0.04 + n * 0.05, 160_000 + n * 50) for n in range(201)]:
        cells = (meter_ms, 15000, 330, 4950, 0, 0, 0, 0, 0, 5000, 600, 3000, 1)
        lines.append(f"2023-11-13 03:57:{host_s:09.6f}," + ",".join(f"b'{c:05}'" for c in cells))
    found = imported("\r\n".join([*lines, ""]))
    assert (found.energy_j, found.mean_current_a) == (pytest.approx(30), pytest.approx(0.6))
    assert "stale: the first 100 rows" in found.said


def test_tegrastats_without_stamps_has_no_energy_until_it_has_a_rate(save, imported):
    text = "".join(f"RAM 2/7MB GPU@41C VDD_IN {mw}/9 VDD_CPU 696/696\n" for mw in (1000, 3000))
    summary = summarize_file(save(text), ImportOptions())
    assert (summary.samples, summary.peak_power_w) == (2, 3)
    assert {summary.duration_s, summary.mean_power_w, summary.energy_j} == {None}
    assert {rail.energy_j for rail in summary.rails} == {None}
    assert "--rate" in summary.warnings[0]
    assert imported(text, rate_hz=2).energy_j == pytest.approx(1)
    for cut in ("RAM 2/7MB SWAP 5/34", "RAM 2/7MB GPU@41C VDD_IN 30"):
        assert imported(text + cut, rate_hz=2).samples == 2


def test_lpm01a_with_its_timestamps(imported, refused):
    content = b"\xf1" + struct.pack("<601f", 100, *[10] * 100, *[50] * 200, *[80] * 300)
    found = imported(content, marks="[0.01, 1.0, 2.0, 3.0, 4.0, 4.5, 5.5]", operations=10)
    assert found.energy_j == pytest.approx(0.035)
    assert found.phases[0].total.operation_energy_j == pytest.approx(100 * 80e-6 / 10)
    assert "unclear which of them start" in refused(content, marks="[0, 1, 2, 3]")
    assert "No window lies within" in refused(content, marks="[[70, 80]]")
    assert "line 3: This window ends before" in refused(content, marks="start_s,end_s\n1,2\n4,3\n")


def otii_project(recordings):
    def channel(name, unit, interval_us, count):
        storages = [
            {"data_files": f"{unit}{n}", "nbr_of_samples": count, "recording-id": n}
            | {"sampling-interval": interval_us}
            for n in recordings
        ]
        return {"name": name, "unit": unit, "sample-storages": storages}

    channels = [channel("Main Current", "A", 250, 401), channel("Main Voltage", "V", 1000, 101)]
    storage = {
        "data-source-storages": [*channels, channel("Main Energy", "J", 250, 401)],
        "recordings": [{"id": n, "name": f"run {n}"} for n in recordings],
    }
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr("_otii.json", json.dumps({"project": {"data-storage": storage}}))
        for n in recordings:
            for unit, values in (("A", np.full(401, n)), ("V", np.linspace(3, 5, 101))):
                archive.writestr(f"{unit}{n}", b"\0\0\0\1" + values.astype(">f8").tobytes())
    return content.getvalue()


def test_otii_project_with_a_slower_voltage(imported, refused):
    assert imported(otii_project([1])).energy_j == pytest.approx(1 * 4 * 0.1)
    assert "(--part): 'run 1', 'run 2'" in refused(otii_project([1, 2]))
    assert imported(otii_project([1, 2]), part="run 2").energy_j == pytest.approx(2 * 4 * 0.1)


def test_otii_channel_export_says_its_quantity_only_in_its_name(imported, refused):
    text = '"Timestamp","Value"\n0,0.25\n0.5,0.75\n'
    assert imported(text, name="Main current - Arc.csv", voltage_v=4).energy_j == pytest.approx(1)
    assert "--column current=2" in refused(text)


@pytest.fixture
def jls_file(tmp_path):
    path = tmp_path / "scope.jls"
    with pyjls.Writer(str(path)) as writer:
        writer.source_def(1, name="scope", vendor="", model="", version="", serial_number="")
        signals = [
            ("current", "A", AMPERES),
            ("voltage", "V", [2] * 600),
            ("power", "W", [7] * 600),
        ]
        for number, (name, unit, values) in enumerate(signals, 1):
            writer.signal_def(number, 1, sample_rate=1000, name=name, units=unit)
            writer.fsr(number, 0, np.array(values, np.float32))
    return path


def test_jls(imported, trapezoid, jls_file):
    found = imported(jls_file.read_bytes())
    assert found.energy_j == pytest.approx(7 * 0.599)
    assert found.mean_current_a == pytest.approx(trapezoid(even(1e-3), AMPERES) / 0.599)


@pytest.mark.parametrize("share", [0.02, 0.5, 0.97])
def test_a_cut_jls_file_is_left_as_it_is(jls_file, tmp_path, share):
    content = jls_file.read_bytes()
    jls_file.write_bytes(cut := content[: int(len(content) * share)])
    try:
        import_trace(jls_file, tmp_path / "out", ImportOptions())
    except BadInputError:
        assert not (tmp_path / "out").exists()
    else:
        with Trace.open(tmp_path / "out") as trace:
            assert "cut short" in " ".join(trace.info().notes.warnings)
    assert jls_file.read_bytes() == cut


@pytest.mark.parametrize("kind", [pa.timestamp("ms", "Asia/Tokyo"), pa.duration("ms")])
def test_parquet(imported, trapezoid, kind):
    times = pa.array(range(1_700_000_000_000, 1_700_000_000_600), kind)
    table = pa.table({"tags": [[1]] * 600, "time": times, "current_A": AMPERES, "mV": [5000] * 600})
    pyarrow.parquet.write_table(table, content := io.BytesIO())
    assert imported(content.getvalue()).energy_j == pytest.approx(
        5 * trapezoid(even(1e-3), AMPERES)
    )


@pytest.mark.skipif(not REAL_FILES, reason="no folder of real files")
def test_real_files_against_their_expected_figures():
    folder = Path(REAL_FILES)
    for name, expected in json.loads((folder / "expected.json").read_text()).items():
        marks, operations = None, expected.get("mlperf", {}).get("inferences_per_window")
        if operations:
            marks = (folder / name).with_suffix(".timestamps.json")
        summary = summarize_file(folder / name, ImportOptions(operations=operations), marks)
        figures = {
            "energy_j": summary.energy_j,
            "time_weighted_power_w": summary.mean_power_w,
            "time_weighted_current_a": summary.mean_current_a,
        }
        if "after_gap" in expected:  # the figures over every row are the wrong ones
            expected, figures = expected["after_gap"], {"energy_j": summary.energy_j}
        for key, figure in figures.items():
            assert figure == (expected[key] and pytest.approx(expected[key], rel=1e-3)), (name, key)
        if operations:
            median_j = expected["mlperf"]["published_median_uj_per_inference"] / 1e6
            assert summary.phases[0].total.operation_energy_j == pytest.approx(median_j, rel=1e-3)
