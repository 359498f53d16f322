# SPDX-License-Identifier: Apache-2.0
from datetime import timedelta

import pytest
from sqlalchemy.orm import Session

from boardyard_backend.health import standing
from boardyard_backend.store.columns import now
from boardyard_backend.store.tables import BoardRow

ON_B1 = {"board": {"name": "b1"}}
AT_THE_BOARD = {"message": "No prompt.\nThe console's lines", "retry": True, "boards_suspect": True}
BOOT = {"id": 1, "position": 1, "flashed": True, "took_s": 9, "started_at": "2026-01-01T00:00:00Z"}
WRONG = {"step": "power", "verdict": "wrong", "text": "The switch is stuck."}


def go_wrong(lab, times, **outcome):
    _, runs = lab.launch(repeats=times, retries=0, **ON_B1)
    for run in runs:
        lab.finish(lab.claim(run), "error", **AT_THE_BOARD | outcome)


def claim_check(lab):
    lab.until(lambda: (lab.holder("b1") or {}).get("purpose") == "check")
    return lab.claim_lease(lab.holder("b1")["lease_id"])


def conclude(lab, task, state, *findings):
    lab.tell(task["lease_id"], "check", state=state, findings=findings)
    lab.give_up(task["lease_id"])
    lab.until(lambda: (lab.holder("b1") or {}).get("lease_id") != task["lease_id"])


def test_a_board_is_quarantined_until_a_check_passes(lab, monkeypatch):
    monkeypatch.setattr(standing, "FIRST_RECHECK", timedelta(seconds=0.2))
    go_wrong(lab, 3)
    _, [run] = lab.launch(**ON_B1)
    assert lab.get("/boards/b1")["quarantine"].endswith("went wrong at it. The last: No prompt.")
    conclude(lab, claim_check(lab), "failed", WRONG)
    assert "In quarantine: It failed a health check" in lab.get(f"/runs/{run}")["waiting"]
    conclude(lab, claim_check(lab), "passed")
    assert lab.claim(run)["boards"][0]["name"] == "b1"
    checks = [(check["state"], check["message"]) for check in lab.get("/boards/b1/checks")]
    assert checks == [("passed", None), ("failed", "At 'power': The switch is stuck.")]


def test_only_errors_at_the_board_and_in_a_row_count(lab):
    go_wrong(lab, 2)
    go_wrong(lab, 2, boards_suspect=False)
    lab.finish(lab.claim(lab.launch(**ON_B1)[1][0]), "failed", boot=BOOT)
    go_wrong(lab, 2)
    assert lab.get("/boards/b1")["quarantine"] is None
    go_wrong(lab, 1)
    assert lab.get("/boards/b1")["quarantine"]
    assert lab.admin.delete("/boards/b1/quarantine").is_success
    assert lab.get("/boards/b1")["quarantine"] is None


def test_a_retry_waits_for_another_board_and_lets_the_next_run_by(lab):
    _, [unlucky, busy, third] = lab.launch(repeats=3)
    failing, other = lab.claim(unlucky), lab.claim(busy)
    lab.finish(failing, "error", **AT_THE_BOARD)
    assert lab.claim(third)["boards"][0]["name"] == "b1"
    assert "prefers another board" in lab.get(f"/runs/{unlucky}")["waiting"]
    lab.finish(other)
    assert lab.claim(unlucky, 2)["boards"][0]["name"] == "b2"


def test_an_unused_board_is_checked_with_the_image_that_last_worked(open_lab, tmp_path):
    with open_lab(tmp_path, health_check_hours=0.0001) as lab:
        image = lab.admin.post("/images", json={"name": "own", "parts": {"disk": lab.upload(b"2")}})
        lab.finish(lab.claim(lab.launch(image="own", **ON_B1)[1][0]), boot=BOOT)
        task = claim_check(lab)
        assert task["image"]["id"] == image.json()["id"]
        assert lab.get("/boards/b2/checks") == []  # nothing is known to work on it
        lab.give_up(task["lease_id"])
        assert lab.get("/boards/b1/checks")[-1]["state"] == "inconclusive"
        assert lab.get("/boards/b1")["quarantine"] is None


def test_maintenance_lets_the_run_finish_and_then_admits_only_admins(lab):
    member = lab.person("ada")
    _, [first, second] = lab.launch(repeats=2, **ON_B1)
    task = lab.claim(first)
    member.post("/boards/b1/checks", json={}).raise_for_status()
    lab.admin.put("/boards/b1/maintenance", json={"reason": "New card"}).raise_for_status()
    assert lab.get("/boards/b1/checks")[0]["state"] == "inconclusive"
    lab.finish(task)
    lab.until(lambda: lab.board_states()["b1"] == "maintenance")
    assert "In maintenance: New card" in lab.get(f"/runs/{second}")["waiting"]
    assert member.post("/boards/b1/reservations", json={}).status_code == 409
    assert member.post("/boards/b1/checks", json={}).status_code == 403
    assert member.post("/boards/b2/checks", json={"image": "stock"}).status_code == 403
    lab.admin.post("/boards/b1/checks", json={}).raise_for_status()
    assert lab.admin.post("/boards/b1/checks", json={}).status_code == 409
    conclude(lab, claim_check(lab), "passed")
    assert lab.board_states()["b1"] == "maintenance"
    lab.admin.delete("/boards/b1/maintenance").raise_for_status()
    assert lab.claim(second)["run_id"] == second


@pytest.mark.parametrize("errors_before", [0, standing.ERRORS_TO_QUARANTINE])
def test_waits_between_failed_checks_double_from_the_first(errors_before):
    board, waits_s = BoardRow(errors_in_a_row=errors_before), []
    for _ in range(9):
        standing.note_failed_check(Session(info={"changes": set()}), board, "It is stuck.")
        waits_s.append((board.check_due_at - now()).total_seconds())
    assert waits_s == pytest.approx([30, 60, 120, 240, 480, 960, 1920, 3600, 3600], abs=5)
