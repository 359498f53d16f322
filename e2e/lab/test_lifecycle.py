# SPDX-License-Identifier: Apache-2.0
"""Starting a lab and stopping it."""

import csv
import json
import os
import signal
from pathlib import Path

import pytest
from e2e.harness.daemon_log import turns

FIRST_LIGHT = Path(__file__).parents[2] / "lab/campaigns/first-light.yaml"


def test_first_light_with_no_lab_running_then_its_export(home):
    done = home.command("run", FIRST_LIGHT, "--json")

    assert done.returncode == 0, done.stderr
    assert home.until(lambda: not home.processes(), 5)
    results = json.loads(done.stdout)
    power = [results["summary"][f"{phase}_power_w"] for phase in ("idle", "one_core", "two_core")]
    assert 0 < power[0]["value"] < power[1]["value"] < power[2]["value"]
    assert {(figure["unit"], figure["origin"]) for figure in power} == {("W", "modelled")}
    [run] = results["runs"]
    assert (results["state"], run["state"], run["board"]) == ("passed", "passed", "virt-1")
    assert run["metrics"]["compressed_bytes"]["origin"] == "emulated"
    # The board slept for two seconds by its own clock.
    assert 2 <= run["metrics"]["idle_duration_s"]["value"] < 3

    assert home.command("export", "first-light", "--out", "out", "--artifacts").returncode == 0
    out = home.folder / "out"
    assert json.loads((out / "results.json").read_text()) == results
    with (out / "runs.csv").open() as table:
        exported = {row["metric"]: float(row["value"]) for row in csv.DictReader(table)}
    assert exported == {name: metric["value"] for name, metric in run["metrics"].items()}
    assert "input.gz" in (out / "run-1/files/checksums.txt").read_text()
    trace = json.loads(
        home.command("trace", "summarize", out / "run-1/virt-1.trace", "--json").stdout
    )
    assert trace["samples"] == pytest.approx(trace["duration_s"] * 100_000)
    assert trace["energy_j"] > sum(v for name, v in exported.items() if name.endswith("energy_j"))


def test_ctrl_c_during_a_run_leaves_nothing_running(home):
    with home.up() as lab:
        spec = {"name": "long", "experiment": "shell", "params": {"commands": ["sleep 600"]}}
        lab.request("POST", "/campaigns", json=spec)
        lab.holder_at("Boot")
        assert lab.until(lab.emulators)
        lab.process.send_signal(signal.SIGINT)
        assert lab.process.wait(60) == 0
    assert home.processes() == {}
    assert not (home.data / "lab.json").exists()


def test_ctrl_c_ends_an_attempt_that_is_stuck(home, until):
    with home.up() as lab:
        spec = {"name": "long", "experiment": "shell", "params": {"commands": ["sleep 600"]}}
        lab.request("POST", "/campaigns", json=spec)
        lab.holder_at("Flash")
        [turn] = until(lambda: [turn for turn in turns(home.data / "host") if turn.drove])
        stuck, _ = turn.who
        assert stuck in home.processes()
        os.kill(stuck, signal.SIGSTOP)
    assert until(lambda: not home.processes())


def test_a_killed_supervisor_takes_its_parts_with_it(home):
    with home.up() as lab:
        assert len(home.processes()) > 8
        lab.process.kill()
        assert home.until(lambda: not home.processes())
    assert "No lab is running" in home.command("sign-in-link").stderr
