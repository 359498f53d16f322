# SPDX-License-Identifier: Apache-2.0
"""The lab host's own CPU as a board, what experiments prepare and keep there, and boards' disks."""

import hashlib
import json
import os
import random
import signal
from pathlib import Path

import pytest

HOST = {"kind": "host"}


@pytest.fixture(scope="module")
def lab(module_home):
    meter_free = {"name": "small", "kind": "virt", "virtual": {"disk_mib": 112}}
    inventory = module_home.folder / "boards.yaml"
    inventory.write_text(json.dumps({"boards": [{"name": "host", **HOST}, meter_free]}))
    module_home.env["BOARDYARD_INVENTORY"] = str(inventory)
    with module_home.up() as lab:
        yield lab


def launch(lab, params, **keys):
    spec = {"name": "test", "experiment": "storing", "board": HOST, "params": params, **keys}
    campaign = lab.request("POST", "/campaigns", json=spec).json()["id"]
    return campaign, lab.get(f"/campaigns/{campaign}/runs")["items"]


def ended(lab, run):
    def probe():
        now = lab.get(f"/runs/{run['id']}")
        return now["state"] not in ("queued", "running") and now

    return lab.until(probe, 180)


def printed(lab, run):
    return [line["text"] for line in lab.log(run) if line["source"] == "stdout"]


def steps(run):
    return {step["name"]: step["detail"] for step in run["attempts"][-1]["steps"]}


def md5_line(seed):
    return f"{hashlib.md5(random.Random(seed).randbytes(1 << 20)).hexdigest()}  -"


def test_a_run_on_the_host_prepares_outside_its_timeout_and_is_measured(lab):
    then = "boardyard metric files $(ls | wc -l) count; env >kept; boardyard artifact kept"
    params = {"prepare_s": 5.5, "then": then}
    run = ended(lab, launch(lab, params, timeout_s=5)[1][0])
    assert run["state"] == "passed", run["message"]
    assert run["metrics"]["files"] == {"value": 0, "unit": "count", "origin": "measured"}
    assert printed(lab, run) == [md5_line(1)]
    assert lab.record["token"] not in (environment := lab.artifact(run, "kept").text)
    assert "TOKEN" not in environment
    [placement] = run["placements"]
    assert (placement["board"], placement["image_id"]) == ("host", None)
    assert list(steps(run).items())[:2] == [
        ("Make the files", "Made 1.bin"),
        ("Start on host", placement["cpu"]),
    ]
    campaign = run["campaign_id"]
    lab.until(lambda: lab.get(f"/campaigns/{campaign}")["state"] == "passed")
    exported = lab.home.command("export", campaign, "--out", "paper")
    assert exported.returncode == 0, exported.stderr
    checked = lab.home.command("boards", "check", "host")
    assert checked.returncode == 0, checked.stdout


def test_a_failed_preparation_fails_the_run_before_its_board_is_touched(lab):
    run = ended(lab, launch(lab, {"mib": 0}, board={"kind": "virt"})[1][0])
    assert (run["state"], run["message"]) == ("failed", "There is nothing to prepare.")
    assert steps(run) == {}


def test_a_preparation_can_be_cancelled(lab):
    campaign, [run] = launch(lab, {"prepare_s": 3600})
    lab.holder_at("Make the files")
    lab.request("POST", f"/campaigns/{campaign}/cancel")
    assert ended(lab, run)["state"] == "cancelled"


@pytest.mark.parametrize("ending", ["cancel", "kill"])
def test_nothing_that_was_started_on_the_host_outlives_the_lease(lab, ending):
    noted = lab.home.folder / f"{ending}.pids"
    escape = f"(setsid sh -c 'echo $$ >>{noted}; exec sleep 600' &)"
    campaign, [run] = launch(lab, {"then": f"{escape}; echo $$ >>{noted}; sleep 600"}, retries=0)
    lab.until(lambda: noted.exists() and len(noted.read_text().split()) == 2, 60)
    lease = lab.get("/boards/host")["holder"]["lease_id"]
    assert f"lease-{lease}" in lab.labgrid("who")
    if ending == "cancel":
        lab.request("POST", f"/campaigns/{campaign}/cancel")
    else:
        os.kill(int((lab.home.data / f"host/spool/{lease}/holder").read_text()), signal.SIGKILL)
    assert ended(lab, run)["state"] == {"cancel": "cancelled", "kill": "error"}[ending]
    lab.assert_boards_off_and_free()
    assert [pid for pid in noted.read_text().split() if Path("/proc", pid).exists()] == []
    assert not (lab.home.data / "host/host-board").exists()


def test_a_stored_file_outlasts_a_boot_and_gives_way_when_room_is_short(lab):
    """The disk has room for one of these files, and not for two."""
    keys = {"board": {"kind": "virt"}, "reboot": "needed", "runs_per_boot": 2}
    cases = [{"seeds": [[1]], "then": f": {number}"} for number in range(3)]
    cases.append({"seeds": [[2, 3]], "then": ":"})
    _, runs = launch(lab, {"mib": 20}, cases=cases, **keys)
    *passed, short = (ended(lab, run) for run in runs)
    assert [run["boot"]["position"] for run in passed] == [1, 2, 1]
    assert [printed(lab, run) for run in passed] == [[md5_line(1)]] * 3
    skipped = "Skipped: the board's disk already holds it"
    stored = [steps(run)["Store 1.bin on small"] for run in passed]
    assert stored == ["Wrote 20 MiB", skipped, skipped]
    assert steps(short)["Store 2.bin on small"] == "Wrote 20 MiB"
    assert short["state"] == "failed"
    assert "Cannot store 3.bin on small: it takes 22 MiB, and the disk has room" in short["message"]


def test_a_run_keeps_what_the_lab_signed_and_the_lab_signs_no_damaged_file(lab):
    cases = [{"cut_bytes": cut, "sign": sign} for cut in (0, 9) for sign in (False, True)]
    runs = lab.home.run(experiment="recorder", params={}, cases=cases)["runs"]
    assert [run["state"] for run in runs] == ["passed", "passed", "passed", "failed"]
    listed = {each["run"]["run_id"]: each for each in lab.get("/recordings")["items"]}
    unsigned, signed, damaged, refused = (listed.get(run["id"]) for run in runs)
    assert signed["summary"]["writes"] == unsigned["summary"]["writes"] == 1
    assert damaged["summary"] is None
    assert "the file ends inside" in damaged["damage"]
    assert refused is None
    assert "did not sign 'made.rec'" in lab.get(f"/runs/{runs[3]['id']}")["message"]

    key = lab.get("/signing-key")["hex"]
    assert f"key {key}" in json.dumps(lab.log(runs[0]))
    for run, status in ((runs[0], 1), (runs[1], 0)):
        stored = lab.artifact(run, "made.rec").content
        assert stored == lab.artifact(run, "copy").content
        (lab.home.folder / "got.rec").write_bytes(stored)
        assert lab.home.command("recording", "verify", "got.rec", "--key", key).returncode == status
