# SPDX-License-Identifier: Apache-2.0
import csv
import io
import time

import pytest

ON_B1 = {"board": {"name": "b1"}}


def post(lab, campaign, action, **body):
    return lab.admin.post(f"/campaigns/{campaign}/{action}", json=body)


def summarize(lab, campaign):
    lab.worker.put(f"/campaigns/{campaign}/summary", json={}).raise_for_status()
    return lab.get(f"/campaigns/{campaign}")["state"]


def test_a_paused_campaign_ends_its_running_run_and_starts_no_other(lab):
    campaign, [first, second] = lab.launch(repeats=2, **ON_B1)
    running = lab.claim(first)
    post(lab, campaign, "pause").raise_for_status()
    lab.finish(running)
    lab.let_the_scheduler_run()
    assert lab.get(f"/runs/{second}")["waiting"] == "The campaign is paused."
    assert lab.board_states()["b1"] == "idle"
    post(lab, campaign, "resume").raise_for_status()
    lab.finish(lab.claim(second))
    assert summarize(lab, campaign) == "passed"
    assert post(lab, campaign, "pause").status_code == 409


def test_only_what_did_not_pass_is_run_again_with_fresh_retries(lab):
    campaign, [good, bad] = lab.launch(repeats=2, retries=1)
    lab.finish(lab.claim(good))
    lab.finish(
        lab.claim(bad), "failed", metrics={"m": {"value": 1, "unit": "", "origin": "emulated"}}
    )
    assert post(lab, campaign, "rerun").status_code == 409  # it is being summarized
    assert summarize(lab, campaign) == "failed"

    again = post(lab, campaign, "rerun").json()
    assert (again["state"], again["finished_at"], again["run_counts"]["passed"]) == (
        "queued",
        None,
        1,
    )
    assert lab.get(f"/runs/{bad}")["metrics"] == {}
    lab.finish(lab.claim(bad, 2), "error", retry=True)
    lab.finish(lab.claim(bad, 3))
    assert summarize(lab, campaign) == "passed"
    states = [[a["state"] for a in lab.get(f"/runs/{run}")["attempts"]] for run in (good, bad)]
    assert states == [["passed"], ["failed", "error", "passed"]]
    assert "has no failed or invalid or error run" in post(lab, campaign, "rerun").json()["message"]


def test_added_cells_keep_the_results_and_the_image_of_the_old_ones(lab):
    campaign, [old] = lab.launch(cases=[{"env.A": 1}])
    first = lab.claim(old)
    lab.finish(first)
    summarize(lab, campaign)
    newer = {"name": "stock", "parts": {"disk": lab.upload(b"a newer disk")}}
    lab.admin.post("/images", json=newer).raise_for_status()

    for sweep, said in [
        ({"cases": [{"env.A": 2}]}, "leaves out repeat 1 of the cell env.A=1"),
        ({"matrix": {"env.A": [1.0]}}, "adds no run"),
        ({"cases": [{"env.A": 1}, {"nope": 1}]}, "no such parameter"),
    ]:
        assert said in post(lab, campaign, "extend", **sweep).json()["message"]
    assert lab.get(f"/campaigns/{campaign}")["state"] == "passed"

    post(lab, campaign, "extend", cases=[{"env.B": "b"}, {"env.A": 1}]).raise_for_status()
    kept, added = lab.get(f"/campaigns/{campaign}/runs")["items"]
    assert (kept["state"], added["cell"]) == ("passed", {"env.B": "b"})
    assert lab.claim(added["id"])["boards"][0]["image"] == first["boards"][0]["image"]
    rows = csv.DictReader(io.StringIO(lab.admin.get(f"/campaigns/{campaign}/runs.csv").text))
    assert [(row["param.env.A"], row["param.env.B"]) for row in rows] == [("1", ""), ("", "b")]


def test_a_trial_of_one_cell_gives_the_whole_campaign_an_estimate(lab):
    spec = {"name": "sweep", "experiment": "shell", "params": {"commands": ["true"]}}
    spec |= {"matrix": {"env.A": [1, 2, 3, 4]}, "exclude": [{"env.A": 1}], "repeats": 3}

    def forecast(**keys):
        return lab.admin.post("/campaigns/forecast", json=spec | keys).json()

    unknown = forecast()
    assert (unknown["runs"], unknown["at_once"], unknown["duration_s"]) == (9, 2, None)
    trial = lab.admin.post("/campaigns?trial=true", json=spec).json()["id"]
    [run] = lab.get(f"/campaigns/{trial}/runs")["items"]
    assert run["cell"] == {"env.A": 2}
    before = time.monotonic()
    assignment = lab.claim(run["id"])
    lab.append(assignment["log_stream"], 0, bytes(1000))
    time.sleep(0.3)
    lab.finish(assignment)
    longest_s = time.monotonic() - before

    known = forecast()
    assert (known["disk_bytes"], known["based_on_campaign"]) == (9000, trial)
    each_s = known["duration_s"] / 5  # nine runs on two boards
    assert 0.3 < each_s < longest_s
    assert forecast(same_board=True)["duration_s"] == pytest.approx(9 * each_s)
    assert forecast(name="another")["disk_bytes"] is None

    campaign, runs = lab.launch(**spec)
    lab.attempt(runs[1])
    remaining_s = lab.get(f"/campaigns/{campaign}")["remaining_s"]
    assert remaining_s == pytest.approx(5 * each_s, abs=0.01)


@pytest.mark.parametrize(
    ("sweep", "added"),
    [
        ({}, [{"env.A": 3}]),
        ({"matrix": {"env.A": [1], "env.B": [1, 2]}}, [{"env.A": 3, "env.B": b} for b in (1, 2)]),
        ({"matrix": {"env.A": [1, 3]}, "exclude": [{"env.A": 3}]}, [{"env.A": 3}]),
    ],
)
def test_one_cell_is_added_to_any_sweep(lab, sweep, added):
    campaign, before = lab.launch(**sweep)
    path, cell = f"/campaigns/{campaign}", {"cell": {"env.A": 3}}
    lab.admin.post(f"{path}/extend", json=cell).raise_for_status()
    assert [run["cell"] for run in lab.get(f"{path}/runs")["items"][len(before) :]] == added
    assert lab.admin.post(f"{path}/extend", json=cell).status_code == 422
    wrong = lab.admin.post(f"{path}/extend", json={"cell": {"commands": 1}}).json()
    assert wrong["problems"][0]["path"] == ["cell", "commands"]
