# SPDX-License-Identifier: Apache-2.0
import csv
import io
import tempfile

import numpy as np
import pytest

from boardyard_schemas.traces import Channel, Marker, TraceHeader, TraceWriter

S = 10**9
PIECE = 4 << 20


@pytest.fixture
def capture(lab, tmp_path):
    """Runs a campaign whose trace is idle at 1 W, then works twice for a second. Gives its id."""

    def capture(idle_s, work_w):
        _, [run] = lab.launch(matrix={"env.LEVEL": [work_w]})
        assignment = lab.claim(run)
        header = TraceHeader(
            origin="modelled",
            source="test",
            channels=[Channel(rail="cpu")],
            rate_hz=100,
            sample_kind="mean",
        )
        with TraceWriter(tmp_path / f"{run}.trace", header) as writer:
            writer.append(0, [np.repeat([1, work_w], [100 * idle_s, 200])])
            for name, start, end in [("idle", -idle_s, 0), ("work", 0, 1), ("work", 1, 2)]:
                writer.mark(Marker(kind="begin", name=name, time_ns=(idle_s + start) * S))
                writer.mark(Marker(kind="end", name=name, time_ns=(idle_s + end) * S))
        trace = assignment["boards"][0]["trace_stream"]
        content = writer.path.read_bytes()
        for offset in range(0, len(content), PIECE):
            lab.append(trace, offset, content[offset : offset + PIECE])
        lab.finish(assignment)
        return trace

    return capture


def test_a_trace_is_listed_measured_and_exported(lab, capture):
    trace = capture(idle_s=1, work_w=3)
    (listed,) = lab.get("/traces", imported=False)["items"]
    assert (listed["id"], listed["duration_s"], listed["origin"]) == (trace, 3, "modelled")
    assert listed["run"]["cell"] == {"env.LEVEL": 3}
    assert lab.get("/traces", imported=True) == {"items": [], "total": 0}

    phases = lab.get(f"/traces/{trace}/phases", idle="idle")
    assert [(p["total"]["energy_j"], p["total"]["net_energy_j"]) for p in phases] == [
        (1, 0),
        (6, 4),
    ]
    page = lab.get(f"/traces/{trace}/occurrences", name="work", offset=1)
    assert (page["total"], [item["start_ns"] for item in page["items"]]) == (2, [2 * S])
    short = lab.get(f"/traces/{trace}/window", start_ns=1, end_ns=1000)
    assert short["total"]["energy_j"] is None
    assert "holds 0 samples" in short["refusal"]

    answer = lab.admin.get(f"/traces/{trace}/export?format=csv&start_ns={S // 2}&end_ns={2 * S}")
    assert answer.headers["content-disposition"].endswith(f"b1-{trace}.csv")
    rows = list(csv.DictReader(io.StringIO(answer.text)))
    assert [float(row["cpu power (W)"]) for row in rows] == [1] * 50 + [3] * 100
    assert lab.admin.delete(f"/traces/{trace}").status_code == 409


def test_an_abandoned_export_leaves_no_file(lab, capture, tmp_path, monkeypatch):
    trace, scratch = capture(idle_s=100_000, work_w=2), tmp_path / "scratch"
    scratch.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    with lab.admin.stream("GET", f"/traces/{trace}/export?format=jls"):
        lab.until(lambda: list(scratch.iterdir()))
    lab.until(lambda: not list(scratch.iterdir()), seconds=10)


def test_runs_are_overlaid_on_a_marker(lab, capture):
    traces = [capture(idle_s=1, work_w=2), capture(idle_s=3, work_w=5)]
    overlay = lab.get("/overlay", trace=traces, marker="work")
    assert [(t["zero_ns"], t["start_ns"]) for t in overlay["traces"]] == [(S, -S), (3 * S, -3 * S)]
    assert [phase["traces"][1]["energy_j"] for phase in overlay["phases"]] == [2, 6]
    _, second = lab.get("/overlay/window", trace=traces, marker="work", start_ns=-S, end_ns=S)
    assert (second["energy_j"], second["percent"]) == (3, 100)


def test_a_wrong_question_is_told_what_to_mend(lab, capture):
    trace = capture(idle_s=1, work_w=2)
    for path, advice in [
        (f"/traces/{trace}/phases?idle=idel", "Did you mean 'idle'?"),
        (f"/traces/{trace}/phases?idle_start_ns=0", "both idle_start_ns and idle_end_ns"),
        (f"/traces/{trace}/export?format=jls&start_ns={9 * S}", "runs from 0 s to 3 s"),
        (f"/overlay?trace={trace}&trace={trace}", "Name each once."),
    ]:
        answer = lab.admin.get(path)
        assert (answer.status_code, advice in answer.json()["message"]) == (422, True), path
