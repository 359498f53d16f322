# SPDX-License-Identifier: Apache-2.0
"""A lab host's own CPU: who may have it, and its turns with what would load it."""

import pytest

from boardyard_workers.experiments.shell import Shell

TIMED = {"experiment": "timed", "board": {"kind": "host"}}
BOOT = {"position": 1, "flashed": False, "started_at": "2026-01-01T00:00:00Z", "took_s": 0}
PHYSICAL = {"virtual": False, "power_origin": None}


@pytest.fixture
def lab(lab):
    shell = Shell.describe("shell").model_dump()
    roles = {"timed": {"main": {"host": True}}, "boardless": {}}
    roles["timed-pair"] = {"one": {"host": True}, "other": {}}
    others = [{**shell, "name": name, "roles": needs} for name, needs in roles.items()]
    catalog = {"experiments": [shell, *others], "templates": []}
    lab.worker.put("/hosts/h1/catalog", json=catalog).raise_for_status()
    lab.boards |= {"a-host": {"kind": "host", **PHYSICAL}, "pi": {"kind": "rpi4", **PHYSICAL}}
    lab.report()
    lab.until(lambda: len(lab.board_states()) == 4)
    return lab


def waiting(lab, run):
    return lab.get(f"/runs/{run}")["waiting"]


def test_only_experiments_that_opt_in_get_it(lab):
    for board in ({"kind": "host"}, {"name": "a-host"}):
        refusal = lab.submit(board=board)
        assert refusal.is_client_error
        assert "'shell' may not run on the lab host's own CPU" in refusal.text
    for path, body in (("reservations", {"minutes": 5}), ("checks", {})):
        assert lab.admin.post(f"/boards/a-host/{path}", json=body).status_code == 409
    pair = {"one": {"kind": "host"}, "other": {"kind": "virt"}}
    assert lab.submit(experiment="timed-pair", boards=pair).is_client_error
    for keys in ({}, {"experiment": "timed", "image": "stock"}):
        [run] = lab.launch(**keys)[1]
        task = lab.claim(run)
        assert task["boards"][0]["name"] != "a-host"
        lab.finish(task)


def test_it_needs_no_image_and_errors_never_quarantine_it(lab):
    schedule = {"campaign": {"name": "n", "params": {"commands": ["true"]}, **TIMED}}
    schedule["rules"] = {"cron": "0 3 * * *", "zone": "UTC", "image": "pinned"}
    assert lab.admin.post("/schedules", json=schedule).raise_for_status().json()["images"] == []
    [run] = lab.launch(**TIMED, retries=3)[1]
    for number in (1, 2, 3):
        lab.finish(lab.claim(run, number), "error", retry=True, boards_suspect=True)
    [board] = lab.claim(run, 4)["boards"]
    assert (board["name"], board["image"]) == ("a-host", None)


def test_it_takes_turns_with_virtual_boards_while_physical_ones_go_on(lab):
    _, virtual = lab.launch(board={"kind": "virt"}, repeats=5)
    first, second = map(lab.claim, virtual[:2])
    _, timed = lab.launch(**TIMED, repeats=2)
    lab.finish(first)
    lab.until(lambda: "waits for what loads that: b2." in waiting(lab, timed[0]))
    assert "until a run has had its turn" in waiting(lab, virtual[2])
    lab.finish(second)
    timing = lab.claim(timed[0])

    [boardless] = lab.launch(experiment="boardless")[1]
    lab.claim(lab.launch(board={"kind": "rpi4"})[1][0])
    for run in (virtual[2], boardless):
        assert "while a run is timed on its own CPU" in waiting(lab, run)
    lab.finish(timing)
    load = [lab.claim(run) for run in (*virtual[2:4], boardless)]
    for task in load:
        assert waiting(lab, timed[1])
        lab.finish(task)
    lab.claim(timed[1])
    assert waiting(lab, virtual[4])


def test_a_person_waits_for_it_and_then_does_not_idle_the_other_boards(lab):
    _, timed = lab.launch(**TIMED, repeats=2)
    timing = lab.claim(timed[0])
    asked = lab.admin.post("/boards/b1/reservations", json={"minutes": 60}).json()
    assert "while a run is timed" in asked["message"]
    lab.let_the_scheduler_run()
    assert lab.holder("b1") is None
    lab.finish(timing)
    lab.until(lambda: lab.holder("b1"))
    lab.claim(lab.launch(board={"name": "b2"})[1][0])
    assert "b1, b2" in waiting(lab, timed[1])


def test_a_build_goes_between_two_of_its_runs(lab):
    firmware = {"fingerprint": "1" * 64, "images": {"lab": "All of it"}}
    lab.worker.put("/hosts/h1/firmware", json={"firmware": firmware}).raise_for_status()
    _, timed = lab.launch(**TIMED, repeats=2)
    timing = lab.claim(timed[0])
    build = lab.admin.post("/builds", json={"image": "lab"}).json()["id"]
    lab.let_the_scheduler_run()
    assert "while a run is timed" in lab.get(f"/builds/{build}")["step"]
    lab.finish(timing)
    lab.until(lambda: lab.get(f"/builds/{build}")["log_id"])
    assert waiting(lab, timed[1]).endswith("a build.")


@pytest.mark.parametrize(
    "sides", [(TIMED, {"board": {"name": "b1"}}), ({"board": {"name": "b1"}}, TIMED)]
)
def test_a_shared_boot_ends_between_cells_when_the_other_side_waits(lab, sides):
    def follow(task):
        lab.finish(task, keep_lease=True, boot={"id": task["attempt_id"], **BOOT})
        return lab.tell(lease, "next", after=task["attempt_id"])["assignment"]

    _, runs = lab.launch(**sides[0], matrix={"env.X": [1, 2, 3]}, reboot="needed")
    lease = lab.lease_of(runs[0])
    second = follow(lab.claim(runs[0]))
    [rival] = lab.launch(**sides[1])[1]
    assert follow(second) is None
    lab.give_up(lease)
    lab.claim(rival)
    assert waiting(lab, runs[2])
