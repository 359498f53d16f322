# SPDX-License-Identifier: Apache-2.0
"""Each export is read back by its format's own library, and compared with what was captured."""

import csv
import io
import json
from collections import defaultdict
from datetime import UTC, datetime

import numpy as np
import pyarrow.parquet
import pyjls
import pytest
from perfetto.protos.perfetto.trace import perfetto_trace_pb2 as perfetto

from boardyard_schemas.problems import BadInputError
from boardyard_schemas.traces import Channel, Marker, Trace, TraceWriter
from boardyard_schemas.traces.exporting import FORMATS, export

S = 10**9
SERIES = ["cpu power (W)", "io current (A)", "io voltage (V)", "io power (W)", "total power (W)"]
LINES = [f"D{line} (logic)" for line in range(9)]


def exported(trace, *arguments):
    return b"".join(export(trace, *arguments))


def around_a_gap(capture):
    """A range, and its samples. Two blocks of the file meet at this gap."""
    span = int(capture.times[63_000]), int(capture.times[68_000])
    return span, capture.within(*span)


def gaps_in(capture, part):
    return [first for first in capture.run_firsts if part.start < first < part.stop]


def test_csv_has_every_sample_and_an_empty_row_for_each_gap(recorded):
    capture, trace = recorded
    span, part = around_a_gap(capture)
    names, *rows = csv.reader(io.StringIO(exported(trace, "csv", *span).decode()))
    assert names == ["time (s)", *SERIES, *LINES, "origin"]
    assert {row[-1] for row in rows} == {"measured"}
    empty = [at for at, row in enumerate(rows) if not any(row[1:-1])]
    assert [part.start + at - n for n, at in enumerate(empty)] == gaps_in(capture, part)
    table = np.array(
        [[float(cell or "nan") for cell in row[:-1]] for row in rows if any(row[1:-1])]
    )
    np.testing.assert_array_equal(np.round(table[:, 0] * S), capture.times[part])
    np.testing.assert_array_equal(table[:, 1:6].T.astype(np.float32), capture.series[:, part])
    np.testing.assert_array_equal(table[:, 6:].T, capture.digital[:, part])


def test_parquet_has_the_whole_trace_and_its_description(recorded):
    capture, trace = recorded
    table = pyarrow.parquet.read_table(io.BytesIO(exported(trace, "parquet")))
    described = json.loads(table.schema.metadata[b"boardyard"])
    assert (described["header"]["origin"], described["samples"]) == ("measured", 280_000)
    assert table.num_rows == 280_000 + len(capture.run_firsts) - 1
    table = table.filter(table["D0 (logic)"].is_valid())
    np.testing.assert_array_equal(table["time (ns)"], capture.times)
    np.testing.assert_array_equal([table[name].to_numpy() for name in SERIES], capture.series)
    np.testing.assert_array_equal([table[name].to_numpy() for name in LINES], capture.digital)


def test_a_long_parquet_export_comes_in_pieces_that_make_one_file(trace_of):
    values = np.random.default_rng(0).random((1, 3_000_000), np.float32)
    pieces = list(export(trace_of(values, rate_hz=1e6), "parquet"))
    assert max(map(len, pieces)) < sum(map(len, pieces)) / 2
    table = pyarrow.parquet.read_table(io.BytesIO(b"".join(pieces)))
    np.testing.assert_array_equal(table["cpu power (W)"], values[0])


def read_jls(path, content):
    """Each signal's samples by its source and name, and their rate."""
    path.write_bytes(content)
    with pyjls.Reader(str(path)) as reader:
        signals = [signal for signal in reader.signals.values() if signal.signal_id]
        (rate_hz,) = {signal.sample_rate for signal in signals}
        return rate_hz, {
            (reader.sources[s.source_id].name, s.name): reader.fsr(s.signal_id, 0, s.length)
            for s in signals
        }


def test_jls_has_the_samples_or_else_their_energy(recorded, tmp_path):
    capture, trace = recorded
    span, part = (capture.times[0], capture.ends[-1]), ~np.isnan(capture.series[0])
    rate_hz, signals = read_jls(tmp_path / "a.jls", exported(trace, "jls"))
    power = signals["cpu", "power"]
    known = ~np.isnan(power)
    assert len(power) / rate_hz == pytest.approx((span[1] - span[0]) / S, abs=2 / rate_hz)
    if capture.header.rate_hz:
        assert rate_hz == capture.header.rate_hz
        np.testing.assert_array_equal(signals["total", "power"][known], capture.series[4, part])
        np.testing.assert_array_equal(signals["cpu", "D8"][known], capture.digital[8, part])
        places = (capture.times[part] - span[0]) * rate_hz / S
        np.testing.assert_allclose(np.flatnonzero(known), places, rtol=0, atol=0.501)
        return
    assert known.sum() >= 0.999 * part.sum()
    starts = span[0] + np.round(np.arange(len(power) + 1) * S / rate_hz).astype(int)
    for step in np.flatnonzero(known)[::4999]:
        integral, covered_ns = capture.integrate(starts[step], starts[step + 1])
        assert power[step] == pytest.approx(integral[0] * S / covered_ns[0], rel=1e-4, abs=1e-4)
        latest = np.searchsorted(capture.times, starts[step], "right") - 1
        assert signals["cpu", "D8"][step] == capture.digital[8, latest]


def test_jls_has_the_markers_the_origin_and_the_date(new_path, make_header, tmp_path):
    started_at = datetime(2026, 1, 2, tzinfo=UTC)
    with TraceWriter(new_path(), make_header(rate_hz=0.25, started_at=started_at)) as writer:
        writer.append(4 * S, [[1, 5]])
        writer.mark(Marker(kind="begin", name="wärm", time_ns=6 * S))
    with Trace.open(writer.path) as trace:
        rate_hz, signals = read_jls(tmp_path / "a.jls", exported(trace, "jls"))
    assert (rate_hz, signals["cpu", "power"].tolist()) == (1, [1, 1, 1, 1, 5, 5, 5, 5])
    notes = []
    with pyjls.Reader(str(tmp_path / "a.jls")) as reader:
        reader.annotations(1, 0, lambda position, *rest: notes.append((position, rest[-1])))
        assert reader.sources[1].model == "modelled, resampled"
        second = pyjls.time64.as_timestamp(reader.sample_id_to_timestamp(1, 1))
    assert notes == [(2, "wärm begin")]
    assert second == started_at.timestamp() + 5


def test_jls_refuses_to_fill_an_enormous_gap(new_path, make_header):
    with TraceWriter(new_path(), make_header(rate_hz=1e6)) as writer:
        writer.append(0, [[1]])
        writer.append(86_400 * S, [[1]])
    with Trace.open(writer.path) as trace, pytest.raises(BadInputError, match="between gaps"):
        export(trace, "jls")


def read_perfetto(content):
    """Each track's events by its name, as (time, counter value or kind of event)."""
    names, events = {}, defaultdict(list)
    for packet in perfetto.Trace.FromString(content).packet:
        if packet.HasField("track_descriptor"):
            names[packet.track_descriptor.uuid] = packet.track_descriptor.name
            events[packet.track_descriptor.name] = []
            continue
        event, kind = packet.track_event, perfetto.TrackEvent.Type.Name(packet.track_event.type)
        value = event.double_counter_value if kind == "TYPE_COUNTER" else kind.split("_")[-1]
        events[names[event.track_uuid]].append((packet.timestamp, value))
    return dict(events)


def test_perfetto_has_a_counter_for_each_series(recorded):
    capture, trace = recorded
    span, part = around_a_gap(capture)
    tracks = read_perfetto(exported(trace, "perfetto", *span))
    times = capture.times[part] - min(span[0], 0)
    for name, values in zip(SERIES, capture.series[:, part], strict=True):
        known = ~np.isnan(values)
        assert tracks[name] == list(zip(times[known], values[known], strict=True))
    high = capture.digital[8, part]
    rises = times[1:][high[1:] > high[:-1]]
    assert set(rises) <= {time for time, level in tracks["D8 (logic)"] if level}
    assert len(tracks["No readings"]) == 2 * len(gaps_in(capture, part))


def test_perfetto_slices_nest_and_start_no_earlier_than_zero(new_path, make_header):
    marks = [("begin", "a", -9), ("begin", "a", 0), ("begin", "b", 1), ("end", "a", 2)]
    marks += [("begin", "a", 2), ("end", "a", 3), ("end", "b", 9), ("instant", "c", 1)]
    with TraceWriter(new_path(), make_header()) as writer:
        writer.append(-S, [[1] * 5])
        for kind, name, second in marks:
            writer.mark(Marker(kind=kind, name=name, time_ns=second * S))
    with Trace.open(writer.path) as trace:
        tracks = read_perfetto(exported(trace, "perfetto"))
    a = [(0, "BEGIN"), (1, "BEGIN"), (3, "END"), (3, "BEGIN"), (4, "END"), (5, "END")]
    assert tracks["a"] == [(second * S, kind) for second, kind in a]
    assert tracks["b"] == [(2 * S, "BEGIN"), (5 * S, "END")]
    assert tracks["c"] == [(2 * S, "INSTANT")]
    assert "Power (modelled), 1000000000 ns later" in tracks


def test_headings_stay_text_and_say_which_rail_is_the_total(trace_of):
    rails = [Channel(rail='=1+1,"x"'), Channel(rail="VDD_IN")]
    trace = trace_of([[1], [2]], channels=rails, total_rail="VDD_IN")
    names = next(csv.reader(io.StringIO(exported(trace, "csv").decode())))
    assert names[1:3] == ['\'=1+1,"x" power (W)', "VDD_IN total power (W)"]


@pytest.mark.parametrize("format_name", FORMATS)
def test_a_range_with_no_samples_is_refused_before_anything_is_sent(trace_of, format_name):
    for span in [(5 * S, 6 * S), (1, 2), (S, 0)]:
        with pytest.raises(BadInputError, match=r"no samples\. The trace runs from 0 s to 2 s"):
            export(trace_of([[1, 2]]), format_name, *span)


@pytest.mark.parametrize("format_name", FORMATS)
def test_one_stamped_sample_with_an_awkward_name_is_enough(trace_of, format_name):
    trace = trace_of([[1]], [7], rate_hz=None, channels=[Channel(rail="a.b\nµ" * 40)])
    assert exported(trace, format_name)
