# SPDX-License-Identifier: Apache-2.0
"""Who gets a board next. The tests play the workers, so each run lasts as long as they choose."""

from contextlib import ExitStack

import pytest

from boardyard_backend.accounts.tokens import issue_token
from boardyard_backend.store.account_tables import UserRow
from boardyard_backend.store.database import Database

ON_B1 = {"board": {"name": "b1"}}


@pytest.fixture
def ada(lab):
    """Launches a campaign as a second person."""
    database = Database(lab.settings.database_url, lambda changes: None)
    with database.writing() as session:
        session.add(user := UserRow(name="ada", role="member"))
        session.flush()
        _, secret = issue_token(session, user.id, "api")
    with ExitStack() as stack:
        client = stack.enter_context(lab.client(secret))
        spec = {"name": "ada", "experiment": "shell", "params": {"commands": ["true"]}}
        yield lambda **keys: client.post("/campaigns", json=spec | keys)


def holder(lab, board):
    return next(found["holder"] for found in lab.get("/boards") if found["name"] == board)


def serve(lab, board="b1"):
    """Ends the run that has the board, and gives its campaign's name."""
    held = lab.until(lambda: holder(lab, board))
    lab.finish(lab.claim(held["run_id"]))
    lab.until(lambda: (holder(lab, board) or {}).get("run_id") != held["run_id"])
    return held["campaign_name"]


def test_people_take_turns_and_so_do_one_persons_campaigns(lab, ada):
    _, runs = lab.launch(name="long", repeats=4, **ON_B1)
    lab.attempt(runs[0])
    lab.launch(name="short", **ON_B1)
    for _ in range(3):
        ada(**ON_B1).raise_for_status()
    order = [serve(lab) for _ in range(8)]
    assert order == ["long", "ada", "long", "ada", "short", "ada", "long", "long"]


def test_a_free_board_goes_to_whoever_holds_fewest(lab, ada):
    _, runs = lab.launch(name="long", repeats=9)
    lab.attempt(runs[1])
    ada(repeats=2).raise_for_status()
    assert [serve(lab) for _ in range(4)] == ["long", "ada", "ada", "long"]


def test_priority_comes_before_turns_and_the_highest_is_an_admins(lab, ada):
    _, [run] = lab.launch(name="first", **ON_B1)
    lab.attempt(run)
    ada(name="low", priority="low", **ON_B1).raise_for_status()
    ada(name="normal", **ON_B1).raise_for_status()
    lab.launch(name="high", priority="high", repeats=2, **ON_B1)
    assert [serve(lab) for _ in range(5)] == ["first", "high", "high", "normal", "low"]
    assert "Only an admin" in ada(priority="high").json()["message"]


def test_a_run_that_needs_two_boards_is_not_starved_by_runs_that_need_one(lab, ada):
    _, singles = lab.launch(name="single", repeats=9)
    lab.attempt(singles[1])
    ada(name="pair", experiment="pair").raise_for_status()
    assert serve(lab, "b1") == "single"
    lab.let_the_scheduler_run()
    assert holder(lab, "b1") is None
    assert "a run ahead of it" in lab.get(f"/runs/{singles[2]}")["waiting"]
    assert [serve(lab, "b2") for _ in range(3)] == ["single", "pair", "single"]


def test_compared_cells_share_a_board_while_other_groups_use_the_rest(lab):
    matrix = {"env.TASK": ["x", "y"], "env.WAY": [1, 2]}
    campaign, runs = lab.launch(matrix=matrix, same_board=["env.WAY"])
    assert serve(lab, "b2") == serve(lab, "b2") == "test"
    lab.let_the_scheduler_run()
    assert holder(lab, "b2") is None
    assert lab.get(f"/runs/{runs[1]}")["waiting"] == (
        "It is held to b1, like the runs that it is compared with. It waits its turn for b1."
    )
    larger = {"matrix": matrix | {"env.WAY": [1, 2, 3]}}
    lab.admin.post(f"/campaigns/{campaign}/extend", json=larger).raise_for_status()
    for board in ("b1", "b1", "b1", "b2"):
        serve(lab, board)
    listed = lab.get(f"/campaigns/{campaign}/runs")["items"]
    assert {(run["cell"]["env.TASK"], run["board"]) for run in listed} == {("x", "b1"), ("y", "b2")}


def test_a_waiting_run_names_what_keeps_its_boards(lab):
    lab.boards = {"b1": {"locked_by": "desk/kim"}, "b2": {"fault": "Its exporter is down."}}
    lab.report()
    lab.until(lambda: "idle" not in lab.board_states().values())
    _, [run] = lab.launch()
    assert lab.get(f"/runs/{run}")["waiting"] == (
        "No board can take it for now. b1: Locked in labgrid by desk/kim. b2: Its exporter is down."
    )
    lab.agent.close()
    lab.until(lambda: "No lab host that runs 'shell'" in lab.get(f"/runs/{run}")["waiting"])
