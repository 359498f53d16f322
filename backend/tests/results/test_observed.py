# SPDX-License-Identifier: Apache-2.0
"""Lanes and observed power, from a worker's report to figures, reports and exports."""

import pytest
from perfetto.protos.perfetto.trace import perfetto_trace_pb2 as perfetto

from boardyard_schemas.traces import Channel, Marker, TraceHeader, TraceWriter
from boardyard_schemas.traces.lanes import Lanes

S = 10**9
FIGURE = {"kind": "trace", "metrics": [], "marker": "go", "observed": "box"}
LANES = Lanes(
    origin="emulated",
    uncertainty_ns=5,
    labels=["app", "rival"],
    lanes=[
        {
            "name": "queue",
            "rows": [
                {"starts_ns": [0, S, 3 * S], "ends_ns": [S, 3 * S, 4 * S], "labels": [0, 1, 0]},
                {"starts_ns": [2 * S], "ends_ns": [2 * S], "labels": [0]},
            ],
        }
    ],
)


def steady(path, watts, origin):
    """Four seconds, with a marker after the first."""
    facts = {"origin": origin, "source": "test", "rate_hz": 10, "sample_kind": "mean"}
    with TraceWriter(path, TraceHeader(channels=[Channel(rail="cpu")], **facts)) as writer:
        writer.append(0, [[watts] * 40])
        writer.mark(Marker(kind="instant", name="go", time_ns=S))
    return path.read_bytes()


@pytest.fixture(scope="module")
def campaign(lab, tmp_path_factory):
    """The board takes 10 W, and software sees a watt a level. Level 3's lanes are damaged."""
    folder = tmp_path_factory.mktemp("traces")
    lab.report()
    campaign, runs = lab.launch(matrix={"env.LEVEL": [1, 2, 3]})
    for level, run in enumerate(runs, 1):
        assignment = lab.claim(run)
        [board] = assignment["boards"]
        lab.append(board["trace_stream"], 0, steady(folder / f"{run}", 10, "measured"))
        files = {
            ("lanes", "x.lanes.json"): LANES.model_dump_json().encode()[: -(level == 3) or None]
        }
        if level < 3:
            files["observed", "box.observed.trace"] = steady(
                folder / f"{run}.box", level, "modelled"
            )
        companions = [
            {"kind": kind, "name": name, "board": board["name"], "sha256": lab.upload(content)}
            for (kind, name), content in files.items()
        ]
        path = f"/attempts/{assignment['attempt_id']}/finish"
        for fault in ({"board": "elsewhere"}, {"sha256": "0" * 64}):
            outcome = {"state": "passed", "companions": [companions[0] | fault]}
            assert lab.worker.post(path, json=outcome).status_code == 422
        lab.finish(assignment, companions=companions)
    lab.worker.put(f"/campaigns/{campaign}/summary", json={})
    return campaign


@pytest.fixture
def artifacts(lab, study, campaign):
    """Each run's ids, by kind."""
    details = (lab.get(f"/runs/{run['id']}") for run in study.runs(campaign))
    return [{a["kind"]: a["id"] for a in run["attempts"][0]["artifacts"]} for run in details]


def test_a_figure_draws_an_observed_series_only_when_it_names_one(lab, study, campaign):
    assert study.post("/results/survey", {"campaigns": [campaign]})["observed"] == ["box"]
    assert study.values([campaign], **FIGURE | {"observed": None}) == [10, 10, 10]
    assert study.values([campaign], **FIGURE) == [1, 2, None]
    answer = study.ask([campaign], **FIGURE)
    assert (answer["origins"], answer["chart"]["curves"][0]["x"][0]) == (["modelled"], -1)
    assert answer["chart"]["y"]["label"].startswith("observed power")
    misspelt = study.question([campaign], **FIGURE | {"observed": "bax"})
    assert "Did you mean 'box'?" in lab.admin.post("/results/answer", json=misspelt).text


def test_a_report_freezes_the_observed_curves(study, campaign):
    _, _, item = study.report("seen", [campaign], **FIGURE)
    assert study.values(item, **FIGURE) == [1, 2, None]
    assert study.values(item, **FIGURE | {"observed": None}) == [10, 10, 10]


def test_an_observed_series_is_served_as_a_trace_but_never_passes_for_the_boards(lab, artifacts):
    own, seen = artifacts[0]["trace"], artifacts[0]["observed"]
    assert seen not in [each["id"] for each in lab.get("/traces")["items"]]
    assert [lab.get(f"/traces/{each}/listing")["observed"] for each in (own, seen)] == [None, "box"]
    assert lab.admin.delete(f"/traces/{seen}").status_code == 409
    assert "not a board's own" in lab.get("/overlay", trace=[own, seen])["warnings"][0]
    assert lab.get("/overlay", trace=[seen, artifacts[1]["observed"]])["warnings"] == []


def test_lanes_are_served_whole_or_refused(lab, artifacts):
    assert Lanes(**lab.get(f"/lanes/{artifacts[0]['lanes']}")) == LANES
    assert lab.admin.get(f"/lanes/{artifacts[0]['trace']}").status_code == 404
    assert lab.admin.get(f"/lanes/{artifacts[2]['lanes']}").status_code == 409


def test_lanes_go_into_a_perfetto_export_cut_to_its_range(lab, artifacts):
    query = {"format": "perfetto", "start_ns": S, "end_ns": 2 * S + S // 2}
    content = lab.admin.get(f"/traces/{artifacts[0]['trace']}/export", params=query).content
    packets = perfetto.Trace.FromString(content).packet
    tracks = {packet.track_descriptor.name: packet.track_descriptor for packet in packets}

    def events(name):
        own = (p for p in packets if p.track_event.track_uuid == tracks[name].uuid)
        return [(p.timestamp / S, p.track_event.type, p.track_event.name) for p in own]

    begin, end = perfetto.TrackEvent.TYPE_SLICE_BEGIN, perfetto.TrackEvent.TYPE_SLICE_END
    assert events("queue") == [(1, begin, "rival"), (2.5, end, "")]
    assert events("queue (2)") == [(2, begin, "app"), (2, end, "")]
    assert tracks["queue"].parent_uuid == tracks["Lanes (emulated)"].uuid
