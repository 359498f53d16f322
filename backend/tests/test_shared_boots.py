# SPDX-License-Identifier: Apache-2.0
import time
from datetime import timedelta

import pytest

from boardyard_backend.scheduling import sharing

ON_B1 = {"board": {"name": "b1"}}
TWO_CELLS = {"matrix": {"env.X": [1, 2]}, "repeats": 2, **ON_B1}


def follow(lab, task, state="passed"):
    """Ends the attempt as a worker would, and returns the next under its lease."""
    boot = {"id": task["attempt_id"], "position": 1, "flashed": task["start"] == "flash"}
    if task["start"] == "running":
        boot = task["last_boot"] | {"position": task["last_boot"]["position"] + 1}
    boot |= {"started_at": "2026-01-01T00:00:00Z", "took_s": 0.5}
    lab.finish(task, state, keep_lease=True, boot=boot)
    following = lab.tell(task["lease_id"], "next", after=task["attempt_id"])["assignment"]
    if following is None:
        lab.give_up(task["lease_id"])
    return following and following | {"lease_id": task["lease_id"], "last_boot": boot}


def play(lab, runs):
    tasks, task = [], None
    for run in runs:
        tasks.append(task := task or lab.claim(run))
        assert task["run_id"] == run
        task = follow(lab, task)
    assert task is None
    return tasks


@pytest.mark.parametrize(
    ("policy", "starts", "warm_ups"),
    [
        ({}, "flash flash flash flash", "2222"),
        ({"reflash": "needed"}, "flash boot boot boot", "2222"),
        ({"reboot": "cell"}, "flash running flash running", "2020"),
        ({"reboot": "cell", "reflash": "needed"}, "flash running boot running", "2020"),
        ({"reboot": "needed"}, "flash running running running", "2222"),
        ({"reboot": "needed", "runs_per_boot": 3}, "flash running running flash", "2222"),
    ],
)
def test_the_policies_say_where_each_run_starts(lab, policy, starts, warm_ups):
    campaign, runs = lab.launch(**TWO_CELLS, **policy, warm_up=2)
    cells = [run["cell"]["env.X"] for run in lab.get(f"/campaigns/{campaign}/runs")["items"]]
    assert cells == ([1, 1, 2, 2] if policy.get("reboot") == "cell" else [1, 2, 1, 2])
    tasks = play(lab, runs)
    assert [task["start"] for task in tasks] == starts.split()
    assert "".join(str(task["warm_ups"]) for task in tasks) == warm_ups
    boots = {run["boot"]["id"] for run in lab.get(f"/campaigns/{campaign}/runs")["items"]}
    assert len(boots) == 4 - starts.count("running")


def test_no_run_follows_one_that_did_not_pass(lab):
    _, [first, second] = lab.launch(repeats=2, reboot="needed", **ON_B1)
    assert follow(lab, lab.claim(first), "failed") is None
    assert lab.claim(second)["start"] == "flash"


def test_asking_twice_for_the_next_run_gives_one(lab):
    _, [first, second, third] = lab.launch(repeats=3, reboot="needed", **ON_B1)
    task = lab.claim(first)
    following = follow(lab, task)
    again = lab.tell(task["lease_id"], "next", after=task["attempt_id"])["assignment"]
    assert (again["attempt_id"], again["run_id"]) == (following["attempt_id"], second)
    assert lab.get(f"/runs/{third}")["state"] == "queued"
    stale = lab.tell(task["lease_id"], "heartbeat", attempt_id=task["attempt_id"])
    lab.admin.post(f"/runs/{second}/cancel").raise_for_status()
    assert lab.tell(task["lease_id"], "heartbeat", attempt_id=task["attempt_id"]) == stale


def test_a_short_campaign_gets_in_between_cells_but_not_between_repeats(lab):
    _, [first, second, *_] = lab.launch(**TWO_CELLS, reboot="cell", reflash="needed")
    task = lab.claim(first)
    _, [short] = lab.launch(**ON_B1)
    task = follow(lab, task)
    assert task["run_id"] == second
    assert follow(lab, task) is None
    assert lab.claim(short)["boards"][0]["name"] == "b1"


def test_a_long_cell_gives_way_in_the_end(lab, monkeypatch):
    monkeypatch.setattr(sharing, "LONGEST_TURN", timedelta())
    _, [first, *_] = lab.launch(repeats=3, reboot="needed", **ON_B1)
    task = follow(lab, lab.claim(first))
    lab.launch(**ON_B1)
    assert follow(lab, task) is None


def test_two_campaigns_that_have_a_board_each_keep_them(lab):
    _, [first, *_] = lab.launch(matrix={"env.X": [1, 2, 3]}, reboot="needed", same_board=True)
    task = lab.claim(first)
    _, [rival, *_] = lab.launch(repeats=3, reboot="needed")
    lab.claim(rival)
    assert follow(lab, task)["start"] == "running"


INTERRUPTIONS = {
    "priority": lambda lab, _: lab.submit(priority="high", **ON_B1),
    "pause": lambda lab, campaign: lab.admin.post(f"/campaigns/{campaign}/pause"),
    "person": lambda lab, _: lab.admin.post("/boards/b1/reservations", json={}),
    "check": lambda lab, _: lab.admin.post("/boards/b1/checks", json={}),
    "maintenance": lambda lab, _: lab.admin.put("/boards/b1/maintenance", json={"reason": "Fan"}),
}


@pytest.mark.parametrize("interruption", INTERRUPTIONS)
def test_some_things_do_not_wait_for_the_cells_end(lab, interruption):
    campaign, [first, _] = lab.launch(repeats=2, reboot="needed", **ON_B1)
    task = lab.claim(first)
    INTERRUPTIONS[interruption](lab, campaign).raise_for_status()
    assert follow(lab, task) is None


@pytest.mark.parametrize(
    ("keys", "fix"),
    [({"runs_per_boot": 5}, "Set 'reboot'"), ({"cool_down_s": 600}, "Raise 'timeout_s'")],
)
def test_policies_that_contradict_each_other_are_refused(lab, keys, fix):
    assert fix in lab.submit(**keys).text


def test_the_estimate_counts_only_the_boots_that_there_will_be(lab):
    task = lab.claim(lab.launch(**ON_B1)[1][0])
    time.sleep(0.5)
    follow(lab, task)

    def estimate_s(**policy):
        spec = {"name": "test", "experiment": "shell", "params": {"commands": ["true"]}}
        spec |= {"matrix": {"env.X": [1, 2]}, "repeats": 10, **ON_B1, **policy}
        return lab.admin.post("/campaigns/forecast", json=spec).json()["duration_s"]

    saved_boots = [
        (estimate_s() - estimate_s(**policy)) / 0.5
        for policy in (
            {"reboot": "cell"},
            {"reboot": "needed"},
            {"reboot": "needed", "runs_per_boot": 4},
        )
    ]
    assert saved_boots == pytest.approx([18, 19, 15])
