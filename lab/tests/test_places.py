# SPDX-License-Identifier: Apache-2.0
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from boardyard_lab.errors import LabError
from boardyard_lab.places import Coordinator, PlaceStatus


def labgrid_client(lab, *arguments):
    done = subprocess.run(
        [sys.executable, "-m", "labgrid.remote.client", "-x", lab.address, *arguments],
        env=os.environ | {"LG_HOSTNAME": "desk", "LG_USERNAME": "ada", "no_proxy": "*"},
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def test_labgrid_client_shows_a_lease(lab):
    with lab.open("one", holder="boardyard/attempt-42"):
        assert "attempt-42" in labgrid_client(lab, "who")
        shown = labgrid_client(lab, "-p", "one", "show")
    assert "acquired: boardyard/attempt-42" in shown
    assert "tags: kind=virt, rack=left" in shown
    assert lab.places.status()["one"] == PlaceStatus(locked_by=None, available=True)


def test_a_board_that_a_person_drives_is_left_alone(lab):
    labgrid_client(lab, "-p", "tiny", "acquire")
    try:
        labgrid_client(lab, "-p", "tiny", "power", "on")
        with pytest.raises(LabError, match="tiny is locked by desk/ada"), lab.open("one", "tiny"):
            pass
        status = lab.places.status()
        assert (status["one"].locked_by, status["tiny"].locked_by) == (None, "desk/ada")
        assert lab.is_on("tiny")
    finally:
        lab.http("PUT", "/boards/tiny/power", b"0")
        lab.places.unlock("tiny", "desk/ada")


def test_a_holder_adopts_its_own_lock(lab):
    lab.places.lock("one", "boardyard/attempt-7")
    with lab.open("one", "tiny", holder="boardyard/attempt-7"):
        assert {place.locked_by for place in lab.places.status().values()} == {
            "boardyard/attempt-7"
        }
    assert {place.locked_by for place in lab.places.status().values()} == {None}


def test_two_processes_of_one_holder_may_lock_at_once(lab):
    for _ in range(5):
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(lab.places.lock, ["one"] * 4, ["boardyard/attempt-8"] * 4))
        assert lab.places.status()["one"].locked_by == "boardyard/attempt-8"
        lab.places.unlock("one", "boardyard/attempt-8")


def test_an_unknown_place_is_named(lab):
    with pytest.raises(LabError, match="no place named nowhere"):
        lab.places.lock("nowhere", "boardyard/attempt-1")


def test_the_client_outlives_a_frozen_and_a_restarted_coordinator(spare_lab):
    lab = spare_lab
    lab.start_coordinator()
    with closing(Coordinator(lab.address, timeout_s=2)) as places:
        places.ensure_place(lab.boards["one"], "bench")
        assert places.status() == {"one": PlaceStatus(locked_by=None, available=False)}
        lab.processes["coordinator"].send_signal(signal.SIGSTOP)
        with pytest.raises(LabError, match="does not answer"):
            places.status()
        lab.processes["coordinator"].send_signal(signal.SIGCONT)
        assert "one" in places.status()

        lab.kill("coordinator")
        lab.start_coordinator()
        places.ensure_place(lab.boards["tiny"], "bench")
        places.lock("tiny", "boardyard/attempt-1")
        assert places.status()["tiny"].locked_by == "boardyard/attempt-1"


def test_a_place_follows_its_description_and_its_exporter(lab):
    board = lab.boards["one"]
    try:
        lab.places.ensure_place(board.model_copy(update={"tags": {"shelf": "2"}}), "elsewhere")
        assert not lab.places.status()["one"].available
        assert "tags: kind=virt, shelf=2\n" in labgrid_client(lab, "-p", "one", "show")
    finally:
        lab.places.ensure_place(board, "bench")
    assert lab.places.status()["one"].available
