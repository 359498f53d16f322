# SPDX-License-Identifier: Apache-2.0
import json
from datetime import timedelta

import pytest
from sqlalchemy import update
from websockets import ConnectionClosed

from boardyard_backend.consoles.transcript import HISTORY_BYTES
from boardyard_backend.context import Backend
from boardyard_backend.store.board_tables import ReservationRow
from boardyard_backend.store.columns import now
from boardyard_schemas.agent_link import Keystrokes

CONSOLE = "/boards/b1/console"


def reserve(client, minutes=30):
    answer = client.post("/boards/b1/reservations", json={"minutes": minutes})
    return f"/reservations/{answer.raise_for_status().json()['id']}"


def begin(lab):
    lab.until(lambda: (lab.holder("b1") or {}).get("purpose") == "person")
    return lab.claim_lease(lab.holder("b1")["lease_id"])


def run_out_of_time(lab):
    database = Backend(lab.settings).database
    with database.writing() as session:
        session.execute(update(ReservationRow).values(ends_at=now() - timedelta(seconds=1)))
    database.engine.dispose()


def next_of(kind, socket):
    while not isinstance(frame := socket.recv(10), kind):
        pass
    return frame


def await_keyboard(socket, state):
    while (keyboard := json.loads(next_of(str, socket)))["state"] != state:
        pass
    return keyboard["reason"]


def typed(lab):
    """The next keystrokes to reach the lab host."""
    return Keystrokes.unpack(next_of(bytes, lab.agent))


def test_people_go_before_runs_in_their_order_and_only_onto_a_clean_board(lab):
    ada, ben = lab.person("ada"), lab.person("ben")
    _, [first, second] = lab.launch(repeats=2, board={"name": "b1"})
    running = lab.claim(first)
    adas, bens = reserve(ada), reserve(ben)
    assert ada.post("/boards/b1/reservations", json={}).status_code == 409
    assert lab.get(bens)["message"] == "Ahead of it: ada."
    assert lab.get(adas)["ends_at"] is None
    lab.finish(running)
    lease = begin(lab)["lease_id"]
    assert (lab.holder("b1")["owner"], lab.get(adas)["state"]) == ("ada", "active")
    assert "ben is waiting" in ada.post(f"{adas}/extend", json={}).text
    assert ben.post(f"{adas}/end").status_code == 403
    ada.post(f"{adas}/end").raise_for_status()
    assert lab.tell(lease, "heartbeat")["cancel"]
    lab.give_up(lease, settle=False)
    lab.let_the_scheduler_run()
    assert (lab.board_states()["b1"], lab.get(bens)["state"]) == ("cleaning", "waiting")
    lab.report(settled=[lease])
    lab.until(lambda: lab.get(bens)["state"] == "starting")
    assert lab.get(f"/runs/{second}")["state"] == "queued"


def test_commands_go_one_at_a_time_and_only_from_the_owner(lab):
    ada = lab.person("ada")
    path = reserve(ada)
    lease = begin(lab)["lease_id"]
    assert lab.admin.post(f"{path}/commands", json={"action": "on"}).status_code == 403
    assert ada.post(f"{path}/commands", json={"action": "flash"}).status_code == 422
    ada.post(f"{path}/commands", json={"action": "flash", "image": "stock"}).raise_for_status()
    assert ada.post(f"{path}/commands", json={"action": "off"}).status_code == 409
    command = lab.tell(lease, "heartbeat")["command"]
    assert (command["number"], command["image"]["name"]) == (1, "stock")
    assert lab.tell(lease, "heartbeat", commands_done=1, powered=True)["command"] is None
    assert (lab.get(path)["pending"], lab.get(path)["powered"]) == (None, True)
    ada.post(f"{path}/extend", json={"minutes": 15}).raise_for_status()
    assert ada.post(f"{path}/extend", json={"minutes": 480}).status_code == 422
    assert lab.get(path)["minutes"] == 45


def test_one_connection_types_and_all_others_watch(lab):
    ada, viewer = lab.person("ada"), lab.person("vic", "viewer")
    reserve(ada)
    task = begin(lab)
    lab.append(task["consoles"]["b1"], 0, b"before\xff")
    with lab.socket_as(ada, CONSOLE) as first:
        assert next_of(bytes, first).endswith(b"before\xff")
        await_keyboard(first, "yours")
        with (
            lab.socket_as(ada, CONSOLE) as second,
            lab.socket_as(viewer, CONSOLE) as watcher,
            lab.socket(CONSOLE) as admin,
        ):
            await_keyboard(second, "elsewhere")
            for outsider in (watcher, admin):
                assert await_keyboard(outsider, "locked") == "ada has the board."
                outsider.send("take")
                outsider.send(b"not mine")
            second.send(b"not yet")
            second.send("take")
            await_keyboard(first, "elsewhere")
            first.send(b"no longer")
            lab.append(task["consoles"]["b1"], 7, b"after")
            assert {next_of(bytes, each) for each in (first, second, watcher)} == {b"after"}
            second.send(b"ls\r")
            assert typed(lab) == Keystrokes(lease_id=task["lease_id"], data=b"ls\r")
        await_keyboard(first, "yours")
        first.send(bytes(5000))
        with pytest.raises(ConnectionClosed, match="1009"):
            lab.read_all(first)


def test_access_ends_with_the_lease_and_a_run_is_only_watched(lab):
    ada = lab.person("ada")
    path = reserve(ada)
    lease = begin(lab)["lease_id"]
    with lab.socket_as(ada, CONSOLE) as console:
        await_keyboard(console, "yours")
        run_out_of_time(lab)
        console.send(b"too late")
        assert ada.post(f"{path}/commands", json={"action": "on"}).status_code == 409
        await_keyboard(console, "locked")
        assert (lab.get(path)["state"], lab.get(path)["message"]) == ("ended", "Its time was up.")
        lab.give_up(lease)
        task = lab.claim(lab.launch(board={"name": "b1"})[1][0])
        while await_keyboard(console, "locked") != "A run has the board.":
            pass
        console.send(b"into a run")
        lab.append(task["consoles"]["b1"], 0, b"U-Boot")
        assert next_of(bytes, console).endswith(b"U-Boot")
        lab.finish(task)
        reserve(ada)
        begin(lab)
        await_keyboard(console, "yours")
        console.send(b"again")
        assert typed(lab).data == b"again"


def test_a_process_that_will_not_let_go_loses_the_lease(open_lab, tmp_path):
    with open_lab(tmp_path, lease_s=2) as lab:
        path = reserve(lab.admin)
        beat = f"/leases/{begin(lab)['lease_id']}/heartbeat"
        lab.admin.post(f"{path}/end").raise_for_status()
        lab.until(lambda: lab.worker.post(beat, json={}).status_code == 409)


def test_whoever_becomes_a_viewer_loses_the_board(lab):
    path = reserve(lab.person("ada"))
    begin(lab)
    lab.admin.patch("/users/ada", json={"role": "viewer"}).raise_for_status()
    lab.until(lambda: lab.get(path)["state"] == "ended")


def test_history_is_the_end_of_what_was_printed(lab):
    task = lab.claim(lab.launch(board={"name": "b1"})[1][0])
    lab.append(task["consoles"]["b1"], 0, b"x" * HISTORY_BYTES + b"the end")
    lab.finish(task)
    lab.until(lambda: lab.board_states()["b1"] == "idle")
    with lab.socket(CONSOLE) as console:
        assert console.recv(10) == b"x" * (HISTORY_BYTES - 7) + b"the end"
