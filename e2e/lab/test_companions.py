# SPDX-License-Identifier: Apache-2.0
"""The meter's samples, lanes and observed power, as an outside experiment uses them."""

import json

import pytest

import boardyard
from boardyard_schemas.traces import Gauge, Trace


@pytest.fixture(scope="module")
def results(lab):
    return lab.home.run(experiment="turns", params={"rival": "sleeper"}, warm_up=1)


@pytest.fixture(scope="module")
def exported(lab, results):
    out = lab.home.folder / "out"
    done = lab.home.command("export", results["id"], "--out", out, "--artifacts")
    assert done.returncode == 0, done.stderr
    return out


def test_an_experiment_reads_the_energy_that_the_trace_gives(results):
    run = results["runs"][0]
    assert run["state"] == "passed", run["message"]
    metrics = {name: metric["value"] for name, metric in run["metrics"].items()}
    assert metrics["all_j"] == pytest.approx(metrics["work_energy_j@cpu"], rel=0.005)
    assert 0 < metrics["app_j"] < metrics["all_j"]
    rails = [value for name, value in metrics.items() if name.startswith("work_energy_j@")]
    assert metrics["work_energy_j"] == pytest.approx(sum(rails))


def test_lanes_and_observed_power_lie_on_the_traces_clock(results, exported):
    run = results["runs"][0]
    [path] = exported.rglob(f"run-{run['id']}/{run['board']}.trace")
    lanes = json.loads(path.with_suffix(".lanes.json").read_text())
    [shell], [own] = (lane["rows"] for lane in lanes["lanes"])
    assert [lanes["labels"][label] for label in shell["labels"]] == ["app", "sleeper"] * 3
    with Trace.open(path) as trace, Trace.open(path.with_name("app.observed.trace")) as seen:
        [work] = seen.info().phases
        assert work in trace.info().phases
        ends_ns = shell["starts_ns"][0], shell["ends_ns"][-1]
        assert ends_ns == pytest.approx((work.start_ns, work.end_ns), abs=1)
        turns = map(trace.window, own["starts_ns"], own["ends_ns"])
        own_j = sum(rail.energy_j for turn in turns for rail in turn.rails if rail.rail == "cpu")
        assert Gauge(seen).named("work").total.energy_j == pytest.approx(own_j, rel=0.01)


def test_a_failed_run_keeps_them_and_neither_is_listed_as_a_trace(lab):
    [failed] = lab.home.run(experiment="turns", params={"fail": True})["runs"]
    assert failed["message"] == "It was asked to fail."
    kinds = [artifact["kind"] for artifact in lab.attempts(failed)[0]["artifacts"]]
    assert kinds == ["log", "trace", "lanes", "observed"]
    assert {each["name"] for each in lab.get("/traces")["items"]} <= {
        "virt-1.trace",
        "virt-2.trace",
    }


def test_the_campaign_opens_on_what_was_observed(lab, results):
    with boardyard.connect(lab.record["url"], lab.record["token"]) as connected:
        answer = connected.results(results["id"]).default("seen").answer
    metrics = results["runs"][0]["metrics"]
    mean_w = metrics["app_j"]["value"] / metrics["work_duration_s"]["value"]
    assert answer.pivot.cells[0][0].estimate.value == pytest.approx(mean_w, rel=0.01)
    assert answer.title == "Observed power over time by rival"
