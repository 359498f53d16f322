# SPDX-License-Identifier: Apache-2.0
"""One lab from `boardyard up`, used well and badly."""

import hashlib
import json
import os
import random
import signal
import struct
import subprocess
import time
from pathlib import Path

import httpx
import pytest

import boardyard
from boardyard_schemas.traces import Trace


def test_the_link_signs_in_and_shows_the_boards(lab):
    page, _, secret = lab.link.partition("#")
    with httpx.Client(base_url=lab.record["url"]) as browser:
        assert "text/html" in browser.get(page).headers["content-type"]
        browser.post("/api/session", json={"secret": secret}).raise_for_status()
        boards = browser.get("/api/boards").json()
    assert [(board["name"], board["state"]) for board in boards] == [
        ("hetero-1", "idle"),
        ("hetero-2", "idle"),
        ("host", "idle"),
        ("rpi3-1", "idle"),
        ("virt-1", "idle"),
        ("virt-2", "idle"),
    ]
    doctor = lab.home.command("doctor")
    assert doctor.returncode == 0, doctor.stdout
    assert lab.record["coordinator"] in doctor.stdout
    assert "already running" in lab.home.command("up").stderr


def test_files_metrics_and_marks_survive_a_noisy_console(lab):
    content = random.Random(1).randbytes(3_000_000)
    (lab.home.folder / "my data.bin").write_bytes(content)
    commands = [
        "(while :; do echo 'metric fake 1 W # => login:' >/dev/console; sleep 0.02; done) &"
        'boardyard metric "size" $(wc -c < "my data.bin") B; boardyard metric level $LEVEL count;'
        'cp "my data.bin" back.bin; boardyard artifact back.bin; echo "$TEXT"; sleep 0.5;'
        "kill $!",
        "sleep 0.5; boardyard begin spin; dd if=/dev/zero bs=1M count=30 | md5sum;"
        "boardyard end spin; sleep 0.5",
    ]
    text = "$(reboot) 'é' <b>"
    params = {"commands": commands, "files": ["my data.bin"], "env": {"TEXT": text}}
    results = lab.home.run(params=params, matrix={"env.LEVEL": [1, 9]}, board={"name": "virt-1"})

    assert results["state"] == "passed"
    assert results["summary"]["level[env.LEVEL=9]"]["value"] == 9
    first, second = results["runs"]
    assert first["metrics"]["size"] == {"value": len(content), "unit": "B", "origin": "emulated"}
    assert "fake" not in first["metrics"]
    assert lab.artifact(first, "back.bin").content == content
    log = lab.log(first)
    assert text in [line["text"] for line in log if line["source"] == "stdout"]
    assert any("metric fake" in line["text"] for line in log if line["source"] == "console")
    flashes = [
        next(step["detail"] for step in lab.attempts(run)[0]["steps"] if "Flash" in step["name"])
        for run in (first, second)
    ]
    assert flashes[0].startswith("Wrote and verified")
    assert flashes[1].startswith("Skipped")

    path = lab.home.folder / "run.trace"
    path.write_bytes(lab.artifact(first, "virt-1.trace").content)
    with Trace.open(path) as trace:
        [spin] = [phase for phase in trace.info().phases if phase.name == "spin"]
        raw = sum(
            block.values.sum(dtype=float) for block in trace.samples(spin.start_ns, spin.end_ns)
        )
        # The marks come from the board's clock and the samples from the emulator, yet they agree.
        asleep = trace.window(spin.end_ns + 200_000_000, spin.end_ns + 400_000_000).total
    assert first["metrics"]["spin_energy_j"]["value"] == pytest.approx(raw * 1e-5, rel=1e-3)
    assert first["metrics"]["spin_power_w"]["value"] > asleep.mean_power_w * 1.2


def test_a_running_attempt_shows_in_labgrid_and_influxdb_and_can_be_cancelled(lab):
    assert {"host", "virt-1"} <= set(lab.labgrid("places").split())
    with lab.home.start("run", lab.home.write_campaign("sleep 600"), "--json") as command:
        board = lab.holder_at("sleep 600")
        holder = board["holder"]
        shown = lab.labgrid("-p", board["name"], "show")
        assert f"acquired: boardyard/lease-{holder['lease_id']}" in shown

        listeners = subprocess.check_output(["cat", "/proc/net/tcp", "/proc/net/tcp6"], text=True)
        assert_ours_are_on_loopback(listeners, lab.home.processes())

        command.send_signal(signal.SIGINT)
        stdout, _ = command.communicate()
    assert (command.returncode, json.loads(stdout)["runs"][0]["state"]) == (1, "cancelled")
    lab.assert_boards_off_and_free()

    [attempt] = lab.attempts({"id": holder["run_id"]})
    [trace] = [artifact["id"] for artifact in attempt["artifacts"] if artifact["kind"] == "trace"]
    end_ns = lab.get(f"/traces/{trace}")["end_ns"] // 10**8 * 10**8
    energy_j = lab.get(f"/traces/{trace}/window?start_ns=0&end_ns={end_ns}")["total"]["energy_j"]
    query = {"db": "boardyard", "q": f"SELECT sum(watts) FROM power WHERE run='{holder['run_id']}'"}

    def rolled_up_j():
        answer = httpx.get(f"{lab.record['influx_url']}/query", params=query).json()
        return answer["results"][0]["series"][0]["values"][0][1] / 10

    assert lab.until(lambda: rolled_up_j() == pytest.approx(energy_j, rel=0.01))


def assert_ours_are_on_loopback(table, pids):
    links = (link for pid in pids for link in Path(f"/proc/{pid}/fd").glob("*"))
    ours = {os.path.realpath(link).rpartition("[")[2].rstrip("]") for link in links}
    rows = [line.split() for line in table.splitlines()]
    addresses = [row[1].split(":")[0] for row in rows if row[3] == "0A" and row[9] in ours]
    assert len(addresses) >= 8
    assert all(address.endswith("0100007F") for address in addresses)


def test_a_failing_command_fails_its_run_and_keeps_its_artifacts(lab):
    commands = ["echo so far > notes; boardyard artifact notes", "echo why >&2; (exit 7); true"]
    [run] = lab.home.run(*commands, "boardyard metric reached 1 count")["runs"]
    assert (run["state"], run["message"]) == ("failed", "A command ended with status 7.\nwhy")
    assert run["metrics"] == {}
    assert lab.artifact(run, "notes").text == "so far\n"
    assert len(lab.attempts(run)) == 1


def test_a_boards_samples_are_kept_without_the_warm_ups(lab):
    commands = [
        "seq 99999 | sed 's/.*/sample wait & us/' > $BOARDYARD_REPORT",
        "boardyard sample wait $LAST us; boardyard phase nap sleep 0.3",
    ]
    matrix = {"env.LAST": ["100000"]}
    results = lab.home.run(*commands, name="sampled", matrix=matrix, warm_up=1)
    metrics = {name: metric["value"] for name, metric in results["runs"][0]["metrics"].items()}
    assert (metrics["wait"], metrics["wait_p99"]) == (50_000.5, pytest.approx(99_000.01))

    sampled = boardyard.connect(lab.record["url"], lab.record["token"]).results("sampled")
    assert sampled.samples("wait")["value"].to_pylist() == list(range(1, 100_001))
    assert sampled.defaults() == ["wait-cdf", "trace", "metrics"]
    [cdf], [trace] = (sampled.default(name).answer.chart.curves for name in ("wait-cdf", "trace"))
    assert cdf.samples == 100_000
    assert -0.1 < trace.x[0] < 0.3 < trace.x[-1]


def upload(lab, name, **parts):
    options = []
    for part, content in parts.items():
        (lab.home.folder / part).write_bytes(content)
        options += [f"--{part}", part]
    done = lab.home.command("images", "upload", name, *options)
    assert done.returncode == 0, done.stderr


def stock_part(lab, part):
    [stock] = [image for image in lab.get("/images") if image["name"] == "stock"]
    content = lab.request("GET", f"/blobs/{stock['parts'][part]['sha256']}").content
    assert hashlib.sha256(content).hexdigest() == stock["parts"][part]["sha256"]
    return content


def test_a_corrupt_image_ends_the_run_with_its_cause(lab):
    noise = random.Random(2).randbytes(1 << 20)
    upload(lab, "garbage", disk=noise)
    [run] = lab.home.run("true", image="garbage")["runs"]
    assert run["state"] == "error"
    assert "must be a raw disk" in run["message"]

    # This one's partition table is sound, so only booting it shows the damage.
    table = struct.pack("<446xB3xB3xII48x2s", 0x80, 0x83, 1, 2048, b"\x55\xaa")
    upload(lab, "rotten", disk=table + noise)
    [run] = lab.home.run("true", image="rotten")["runs"]
    assert run["state"] == "error"
    assert "U-Boot found nothing that it could start" in run["message"]
    assert "Device 0" in run["message"]
    assert len(lab.attempts(run)) == 1
    lab.assert_boards_off_and_free()


def test_a_board_that_never_boots_ends_the_run_at_its_timeout(lab):
    # With no initrd, this kernel has no driver for its root, and waits for it for ever.
    upload(lab, "hangs", kernel=stock_part(lab, "kernel"), rootfs=stock_part(lab, "rootfs"))
    [run] = lab.home.run("true", image="hangs", timeout_s=25)["runs"]
    assert run["state"] == "error"
    assert "25 s" in run["message"]
    assert "Waiting for root device" in run["message"]
    assert len(lab.attempts(run)) == 1
    lab.assert_boards_off_and_free()


def test_a_host_stall_makes_the_run_invalid(lab):
    campaign = lab.home.write_campaign(
        "boardyard phase spin timeout 4 sh -c 'while :; do :; done' || true"
    )
    with lab.home.start("run", campaign, "--json") as command:
        lab.holder_at("spin")
        [emulator] = lab.emulators()
        time.sleep(1)
        os.kill(emulator, signal.SIGSTOP)
        time.sleep(1.5)
        os.kill(emulator, signal.SIGCONT)
        [run] = json.loads(command.communicate()[0])["runs"]
    assert run["state"] == "invalid"
    assert "stalled" in run["message"]
    assert "spin_power_w" not in run["metrics"]


def test_an_outside_experiment_leases_two_boards(lab):
    results = lab.home.run(experiment="relay", params={"count": 5000})
    [run] = results["runs"]
    assert (run["state"], run["board"]) == ("passed", "virt-1,virt-2")
    assert results["summary"]["lines"]["value"] == 5000
    assert results["summary"]["receiver.count_duration_s"]["value"] > 0.2
    each_j, all_j = (run["metrics"][f"receiver.count_energy{n}_j"] for n in ("_per_op", ""))
    assert each_j["value"] == pytest.approx(all_j["value"] / 5000)
    assert lab.attempts(run)[0]["software"]["outside-experiments"] == "1.0"


def test_an_outside_experiment_runs_with_no_board_and_its_bugs_are_its_own(lab):
    results = lab.home.run(experiment="divide", params={}, matrix={"by": [4, 0]})
    good, bad = results["runs"]
    assert (good["board"], results["summary"]["quotient[by=4]"]["value"]) == (None, 3)
    assert bad["state"] == "failed"
    assert "ZeroDivisionError" in bad["message"]

    bound = {"quotient": {"max": 2}}
    campaign = lab.home.write_campaign(experiment="divide", params={"by": 4}, expect=bound)
    done = lab.home.command("run", campaign)
    assert done.returncode == 1
    assert "quotient must be at most 2, but it is 3" in done.stdout
