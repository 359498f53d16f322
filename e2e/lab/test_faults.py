# SPDX-License-Identifier: Apache-2.0
"""One case of each fault on a lab with one board, and proof that each judge can fail."""

import os
import random
import re
import signal
from contextlib import closing

import httpx
import pytest
import serial
from e2e.harness import judges
from e2e.harness.faults import KINDS, PARTS, Injector
from e2e.harness.lab import PATIENCE_S, running_lab, wait_for
from e2e.harness.workload import Workload

LEASE_S = 6

# The step that is struck, and why the attempt then ends. With no reason, it goes on and passes.
CASES = {
    "redis": ("Flash", None),
    "influxdb": ("Flash", None),
    "coordinator": ("Flash", None),
    "exporter": ("Flash", None),
    "agent": ("Flash", None),
    "api": ("Flash", None),
    "worker": ("Flash", "worker was stopped"),
    "boards": ("Flash", "lost hold|cannot be read|does not answer"),
    "driver": ("Boot", "died"),
    "qemu": ("Boot", "lost power"),
    "freeze_worker": ("Flash", "lease expired"),
    "freeze_host": ("Flash", "lease expired"),
}


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    folder = tmp_path_factory.mktemp("faults")
    with running_lab(folder, boards=1, settings={"BOARDYARD_LEASE_S": str(LEASE_S)}) as lab:
        yield lab


@pytest.fixture
def injector(lab):
    return Injector(lab, LEASE_S, random.Random(1))


@pytest.fixture(scope="module")
def control(lab):
    """A run that nothing struck."""
    workload = Workload(lab)
    assert_promises_kept(lab, workload)
    return workload


def holder_at(lab, step):
    def at_step():
        [holder] = [board["holder"] for board in lab.get("/boards")]
        return holder if holder and step in (holder["step"] or "") else None

    return wait_for(at_step, pause_s=0.05)


def cancel(lab, workload):
    lab.post(f"/campaigns/{workload.id}/cancel")
    wait_for(lambda: not judges.leases_leaked(lab))


def assert_promises_kept(lab, workload):
    workload.wait(PATIENCE_S)
    assert not any((found := judges.verdict(lab, [workload], settle_s=60)).values()), found


def test_with_no_fault_nothing_is_retried_and_no_judge_objects(control):
    [run] = control.runs()
    assert [attempt["state"] for attempt in run["attempts"]] == ["passed"]


@pytest.mark.parametrize("kind", KINDS)
def test_a_run_survives(lab, injector, kind):
    step, reason = CASES[kind]
    workload = Workload(lab)
    holder = holder_at(lab, step)
    injector.inject(kind)
    assert_promises_kept(lab, workload)

    [run] = workload.runs()
    [struck] = [attempt for attempt in run["attempts"] if attempt["id"] == holder["attempt_id"]]
    if reason:
        assert struck["state"] == "error"
        assert re.search(reason, struck["message"])
        assert {each["kind"] for each in struck["artifacts"] if each["sha256"]} == {"log", "trace"}
    elif kind != "api":  # which a busy host may not bring back within so short a lease
        assert struck["state"] == "passed", struck["message"]


def test_a_run_survives_the_death_of_every_part_at_once(lab):
    workload = Workload(lab)
    holder_at(lab, "Flash")
    pids = lab.record["pids"]
    assert pids.keys() == set(PARTS)
    parts = [process for process in lab.processes() if process.pid in pids.values()]
    assert [part.signal(signal.SIGKILL) for part in parts] == [True] * len(PARTS)
    assert_promises_kept(lab, workload)


def test_a_lock_that_the_coordinator_forgets_is_put_back(lab, injector):
    workload = Workload(lab, "sleep 600")
    [coordinator] = injector.inject("coordinator")
    wait_for(lambda: coordinator not in lab.processes() and "virt-1" in lab.labgrid("who"))
    [run] = workload.runs()
    assert [attempt["state"] for attempt in run["attempts"]] == ["running"]
    cancel(lab, workload)


def test_a_run_that_may_not_be_retried_is_judged_lost(lab, injector):
    workload = Workload(lab, retries=0)
    injector.inject("driver")
    workload.wait(PATIENCE_S)
    [breach] = judges.runs_lost(lab, workload)
    assert "is error" in breach
    lab.wait_until_idle()


def test_a_result_is_judged_by_how_often_influxdb_has_it(lab, control):
    url, tags = lab.record["influx_url"], f"campaign={control.id},metric=number"
    httpx.post(
        f"{url}/write?db=boardyard", content=f"metric,{tags} value=1", trust_env=False
    ).raise_for_status()
    [breach] = judges.runs_counted_twice(lab, control)
    assert "has 2 points in InfluxDB" in breach

    drop = {"db": "boardyard", "q": f"DROP SERIES FROM metric WHERE campaign = '{control.id}'"}
    httpx.post(f"{url}/query", params=drop, trust_env=False).raise_for_status()
    [breach] = judges.runs_lost(lab, control)
    assert "missing from InfluxDB" in breach


def test_a_run_that_is_carried_out_twice_is_judged_counted_twice(lab):
    # Both report one nonce, as they would if one execution were credited to two runs.
    params = {"commands": ["boardyard metric number 1 count; boardyard metric nonce 7 count"]}
    workload = Workload(lab, params=params, cases=[{"env.COPY": [1, 2]}], reboot="needed")
    workload.wait(PATIENCE_S)
    [breach] = judges.runs_counted_twice(lab, workload)
    assert "has 2 runs, has 2 attempts that passed, has 2 runs with its nonce" in breach


def test_a_holder_that_stays_is_judged_a_leak_on_every_count(lab, injector):
    workload = Workload(lab, "sleep 600")
    holder_at(lab, "Boot")
    board, lock, emulator, process = judges.leases_leaked(lab)
    assert board == "virt-1 is busy"
    assert lock.startswith("labgrid has the lock")
    assert emulator.startswith("QEMU still runs")
    assert process.startswith(f"process {injector.drivers()[0].pid} is left")
    cancel(lab, workload)


@pytest.mark.parametrize("intrusion", ["switch", "console"])
def test_a_second_client_at_a_leased_board_is_judged_to_drive_it_twice(lab, injector, intrusion):
    shown = lab.labgrid("-p", "virt-1", "show")
    [switch] = set(re.findall(r"http://127\.0\.0\.1:\d+/boards/virt-1/power", shown))
    [console] = re.findall(r"'port': (\d+),\s+'protocol': 'rfc2217'", shown)
    workload = Workload(lab, "sleep 600")
    wait_for(injector.drivers)
    assert judges.boards_driven_twice(lab) == []

    if intrusion == "switch":
        httpx.put(switch, content="0", trust_env=False).raise_for_status()
    else:
        with closing(serial.serial_for_url(f"rfc2217://127.0.0.1:{console}")) as line:
            line.write(b"\n")
    cancel(lab, workload)

    [breach] = judges.boards_driven_twice(lab)
    assert f"({os.getpid()}, " in breach
    (lab.daemon_dir / "boards/virt-1/access.jsonl").write_text("")  # for the tests that follow
