# SPDX-License-Identifier: Apache-2.0
"""Boardyard's own traces and exports come back as they were."""

import io

import numpy as np
import pyarrow.parquet
import pytest

from boardyard_schemas.traces import Channel, Marker, Trace, TraceHeader, TraceWriter, summarize
from boardyard_schemas.traces.exporting import export

RUN_SAMPLES = 3000


def write(path, rate_hz, sample_kind, total_rail):
    header = TraceHeader(
        origin="modelled",
        source="test",
        channels=[
            Channel(rail="VDD_5V", quantity="current"),
            Channel(rail="VDD_5V", quantity="voltage"),
            Channel(rail="max soc"),
        ],
        total_rail=total_rail,
        digital=["busy"],
        rate_hz=rate_hz,
        sample_kind=sample_kind,
    )
    seeded = np.random.default_rng(1)
    with TraceWriter(path, header) as writer:
        for start_ns in (10**9, 9 * 10**9):
            values = seeded.uniform(1, 2, (3, RUN_SAMPLES))
            busy = values[:1] > 1.5
            if rate_hz:
                writer.append(start_ns, values, busy)
            else:
                steps_ns = seeded.integers(900_000, 1_100_000, RUN_SAMPLES)
                writer.append_stamped(start_ns + steps_ns.cumsum(), values, busy)
                writer.gap()
        writer.mark(Marker(kind="begin", name="work", time_ns=1_500_000_000))
        writer.mark(Marker(kind="end", name="work", time_ns=3_500_000_000, operations=4))
    return path


@pytest.mark.parametrize("format_name", ["csv", "parquet", "jls"])
@pytest.mark.parametrize(
    ("rate_hz", "sample_kind", "total_rail"),
    [(1000, "mean", "VDD_5V"), (1000, "instant", None), (None, "instant", "VDD_5V")],
)
def test_an_export_imports_back(imported, tmp_path, format_name, rate_hz, sample_kind, total_rail):
    with Trace.open(write(tmp_path / "a", rate_hz, sample_kind, total_rail)) as trace:
        before, [gap] = summarize(trace), trace.info().gaps
        found = imported(b"".join(export(trace, format_name)))
    # CSV cannot say that samples are means, and JLS resamples uneven ones: a sample's worth a run.
    is_exact = (format_name, sample_kind) != ("csv", "mean") and (rate_hz or format_name != "jls")
    tolerance = 1e-6 if is_exact else 2 / RUN_SAMPLES
    assert found.energy_j == pytest.approx(before.energy_j, rel=tolerance)
    assert [g.end_ns - g.start_ns for g in found.info.gaps] == [
        pytest.approx(gap.end_ns - gap.start_ns, abs=2 if is_exact else 2e6)
    ]
    assert found.info.header.total_rail == (total_rail or "total")
    assert [rail.rail for rail in found.rails[:2]] == ["VDD_5V", "max soc"]
    assert found.info.header.digital == ["busy"]
    assert "samples are modelled" in found.said
    if format_name != "csv":
        [ours], [theirs] = found.phases, before.phases
        assert ours.total.operation_energy_j == pytest.approx(
            theirs.total.operation_energy_j, rel=1e-3
        )


def test_an_export_that_lost_rows_is_read_by_its_stamps(imported, tmp_path):
    with Trace.open(write(tmp_path / "a", 1000, "mean", None)) as trace:
        table = pyarrow.parquet.read_table(io.BytesIO(b"".join(export(trace, "parquet"))))
    pyarrow.parquet.write_table(table.take(np.arange(0, 2001, 2)), thinned := io.BytesIO())
    assert imported(thinned.getvalue()).duration_s == 2


def test_a_trace_keeps_its_origin_and_takes_marks(imported, refused, tmp_path):
    path = write(tmp_path / "a", 1000, "mean", None)
    found = imported(path.read_bytes(), marks="[[2, 3]]")
    with Trace.open(path) as trace:
        assert (found.origin, found.energy_j) == ("modelled", summarize(trace).energy_j)
        assert found.phases[1].total.energy_j == trace.window(2 * 10**9, 3 * 10**9).total.energy_j
    assert "already a trace" in refused(path.read_bytes(), voltage_v=3)
    damaged = bytearray(path.read_bytes())
    damaged[5000] ^= 1
    assert refused(damaged).startswith("file: It is damaged")
