# SPDX-License-Identifier: Apache-2.0
import hashlib
import json
from concurrent.futures import ThreadPoolExecutor

import redis

WATTS = {"value": 1.5, "unit": "W", "origin": "modelled"}


def test_a_worker_is_woken_on_its_hosts_queue(lab, broker_url):
    queue = redis.Redis.from_url(broker_url)
    queue.delete("host.h1")
    _, [run] = lab.launch()
    message = json.loads(lab.until(lambda: queue.lpop("host.h1")))
    assert message["headers"]["task"] == "boardyard.hold_lease"
    assert message["headers"]["argsrepr"] == f"({lab.lease_of(run)},)"
    # That message is now lost, so it is sent again.
    assert json.loads(lab.until(lambda: queue.lpop("host.h1")))["body"] == message["body"]


def test_exactly_one_of_many_claims_wins_and_may_be_repeated(lab):
    _, [run] = lab.launch()
    path = f"/leases/{lab.lease_of(run)}/claim"

    def claim(name):
        return lab.worker.post(path, json={"claimant": name, "software": {}}).status_code

    names = [f"process-{number}" for number in range(8)]
    with ThreadPoolExecutor(8) as pool:
        statuses = list(pool.map(claim, names))
    assert sorted(statuses) == [200] + [409] * 7
    assert claim(names[statuses.index(200)]) == 200


def test_a_board_passes_on_only_when_the_agent_says_it_is_clean(lab):
    _, [first, second] = lab.launch(repeats=2, board={"name": "b1"})
    assignment = lab.claim(first)
    lab.report(settled=[assignment["lease_id"]])  # too early to count
    lab.boards["b2"] = {"tags": {"heard": "yes"}}
    lab.report()
    lab.until(lambda: lab.get("/boards")[1]["tags"])
    lab.finish(assignment, settle=False)
    lab.let_the_scheduler_run()
    assert lab.board_states() == {"b1": "cleaning", "b2": "idle"}
    assert lab.get(f"/runs/{second}")["state"] == "queued"

    lab.report(settled=[assignment["lease_id"]])
    assert lab.attempt(second)["placements"][0]["board"] == "b1"


def test_only_errors_are_retried_and_every_attempt_is_kept(lab):
    campaign, [flaky, failing] = lab.launch(repeats=2, retries=1)
    lab.finish(lab.claim(failing), "failed", retry=True)
    lab.finish(lab.claim(flaky), "error", message="first", retry=True)
    lab.finish(lab.claim(flaky, 2), "error", message="second", retry=True)
    run = lab.get(f"/runs/{flaky}")
    assert (run["state"], [a["message"] for a in run["attempts"]]) == ("error", ["first", "second"])
    assert len(lab.get(f"/runs/{failing}")["attempts"]) == 1
    assert lab.get(f"/campaigns/{campaign}")["state"] == "failed"


def test_a_silent_worker_loses_its_lease_and_its_late_result(open_lab, tmp_path):
    with open_lab(tmp_path, lease_s=1) as lab:
        _, [run] = lab.launch(retries=0)
        attempt = lab.claim(run)["attempt_id"]
        lab.until(lambda: lab.get(f"/runs/{run}")["state"] == "error")
        assert "lease expired" in lab.get(f"/runs/{run}")["message"]
        late = {"state": "passed", "metrics": {"power": WATTS}}
        assert lab.worker.post(f"/attempts/{attempt}/finish", json=late).status_code == 409
        assert lab.worker.post(f"/leases/{lab.lease_of(run)}/heartbeat", json={}).is_error
        assert lab.get(f"/runs/{run}")["metrics"] == {}
        assert "cleaning" in lab.board_states().values()


def test_several_boards_are_leased_all_or_none(lab):
    _, [single] = lab.launch(board={"name": "b2"})
    held = lab.claim(single)
    _, [pair] = lab.launch(experiment="pair", boards={"server": {"name": "b1"}})
    lab.let_the_scheduler_run()
    assert lab.board_states() == {"b1": "idle", "b2": "busy"}

    lab.finish(held)
    seats = {board["role"]: board["name"] for board in lab.claim(pair)["boards"]}
    assert seats == {"client": "b2", "server": "b1"}


def test_a_run_may_lease_no_board(lab):
    _, [run] = lab.launch(experiment="boardless")
    assert lab.claim(run)["boards"] == []
    assert set(lab.board_states().values()) == {"idle"}


def test_boards_that_are_locked_or_broken_get_no_runs(lab):
    lab.boards = {"b1": {"locked_by": "desk/someone"}, "b2": {"fault": "No exporter."}}
    lab.report()
    lab.until(lambda: lab.board_states() == {"b1": "locked", "b2": "offline"})
    _, [run] = lab.launch()
    lab.let_the_scheduler_run()
    assert lab.get(f"/runs/{run}")["attempts"] == []


def test_a_hosts_boards_go_offline_with_its_agent(lab):
    lab.agent.close()
    lab.until(lambda: set(lab.board_states().values()) == {"offline"})


def test_cancelling_reaches_queued_unclaimed_and_running_runs(lab):
    campaign, [running, unclaimed, queued] = lab.launch(repeats=3)
    assignment = lab.claim(running)
    lab.attempt(unclaimed)
    lab.admin.post(f"/campaigns/{campaign}/cancel").raise_for_status()
    assert [lab.get(f"/runs/{run}")["state"] for run in (unclaimed, queued)] == ["cancelled"] * 2
    beat = lab.tell(assignment["lease_id"], "heartbeat", attempt_id=assignment["attempt_id"])
    assert beat["cancel"]
    lab.finish(assignment, "error", retry=True)
    assert lab.get(f"/campaigns/{campaign}")["state"] == "cancelled"


def test_a_stream_takes_repeats_and_refuses_holes(lab):
    _, [run] = lab.launch()
    assignment = lab.claim(run)
    log = assignment["log_stream"]
    lines = [{"time_ns": n, "source": "console", "board": "b1", "text": f"é {n}"} for n in (1, 2)]
    content = "".join(json.dumps(line) + "\n" for line in lines).encode()
    assert lab.append(log, 0, content[:10]) == 10
    assert lab.append(log, 50, content[50:]) == 10
    assert lab.append(log, 4, content[4:-3]) == len(content) - 3
    page = lab.get(f"/logs/{log}")
    assert page["lines"] == lines[:1]
    assert lab.append(log, 0, content) == len(content)
    assert lab.get(f"/logs/{log}", offset=page["next_offset"])["lines"] == lines[1:]

    lab.finish(assignment, streams={log: hashlib.sha256(content).hexdigest()})
    assert lab.append(log, len(content), b"too late") == len(content)
    assert lab.admin.get(f"/artifacts/{log}").content == content
    lab.until(lambda: not list((lab.settings.home / "streams").iterdir()))


def test_a_damaged_stream_voids_the_result(lab):
    _, [run] = lab.launch(retries=0)
    assignment = lab.claim(run)
    lab.append(assignment["log_stream"], 0, b"what arrived")
    sent = {assignment["log_stream"]: hashlib.sha256(b"what was sent").hexdigest()}
    lab.finish(assignment, streams=sent, metrics={"power": WATTS})
    result = lab.get(f"/runs/{run}")
    assert (result["state"], result["metrics"]) == ("error", {})


def test_browsers_hear_of_changes(lab):
    with lab.socket("/changes") as socket:
        campaign, _ = lab.launch()
        assert {"topic": "campaigns", "id": campaign} in json.loads(socket.recv(10))
