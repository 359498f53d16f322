# SPDX-License-Identifier: Apache-2.0
"""Uses a running lab as people would, so that its data folder holds many kinds of thing."""

import json
import random
import subprocess
from pathlib import Path

import httpx
from e2e.compatibility.stored.answers import BOARDYARD, Json, client, environment
from e2e.harness.lab import Lab, wait_for
from e2e.harness.recordings import mmc_log

# It opens only this folder, and is no secret.
PASSWORD = "a password that is kept for good"

_REGISTER_MAP = """\
name: cipher
title: A made-up cipher engine
blocks:
  engine:
    size: 0x100
    registers:
      STATUS: {at: 0x00, access: ro, fields: {DONE: 0}}
"""


def fill(lab: Lab, scratch: Path, bundle: Path) -> dict[str, str]:
    """Returns what signs in as its admin."""

    def command(*words: str | Path, status: int = 0) -> str:
        options = {"cwd": scratch, "env": environment(lab.home), "text": True}
        done = subprocess.run([*BOARDYARD, *words], stdout=subprocess.PIPE, **options)
        if done.returncode != status:
            raise RuntimeError(f"boardyard {words[0]} exited with {done.returncode}.")
        return str(done.stdout).strip()

    _write_files(scratch)
    sweep = json.loads(command("run", "sweep.yaml", "--json", status=1))
    if sorted(run["state"] for run in sweep["runs"]) != ["failed", "passed", "passed"]:
        raise RuntimeError(f"The sweep did not go as planned: {sweep}")
    trace = command("trace", "import", "bench.csv", "--voltage", "3.3V")
    command("recording", "upload", "mmc.txt")
    command("images", "upload", "tiny", "--disk", "tiny.img", "--description", "Not bootable")
    command("report", "add", "paper", "sweep", "--name", "sizes", "--metric", "size")
    command("export", "--report", "paper", "--bundle", bundle)

    with client(lab.record["url"], lab.record["token"]) as api:
        blob = _send(api, "POST /blobs", content=_REGISTER_MAP)["sha256"]
        _send(api, "POST /devices", json={"blob": blob, "name": "cipher.yaml"})
        _send(api, "POST /pins", json={"campaign_id": sweep["id"]})
        _send(api, "POST /pins", json={"trace_id": int(trace)})
        last = [run for run in sweep["runs"] if run["state"] == "passed"][-1]
        _send(api, f"PUT /runs/{last['id']}/exclusion", json={"reason": "The fan was off."})
        _schedule(api, _send(api, f"GET /campaigns/{sweep['id']}")["spec"])
        lab.wait_until_idle()
        _send(api, "PUT /boards/virt-1/maintenance", json={"reason": "Put away."})
        return _accounts(api)


def _send(api: httpx.Client, route: str, **options: Json) -> Json:
    response = api.request(*route.split(), **options)
    if response.is_error:
        raise RuntimeError(f"{route}: {response.status_code} {response.text}")
    return response.json() if response.content else None


def _write_files(folder: Path) -> None:
    rng = random.Random(1)
    (folder / "text.txt").write_text(" ".join(str(rng.randrange(50)) for _ in range(800)))
    (folder / "tiny.img").write_bytes(bytes(range(256)) * 16)
    rows = (f"{at / 1000},{rng.uniform(10, 90):.3f}\n" for at in range(300))
    (folder / "bench.csv").write_text("Time (s),Current (mA)\n" + "".join(rows))
    mmc_log(folder / "mmc.txt", requests=1)
    sweep = {
        "name": "sweep",
        "description": "Größe, by level",
        "experiment": "keepsake",
        "params": {"text": "text.txt"},
        "matrix": {"level": [1, 9, 0]},
        "order": "sequential",
        "reboot": "needed",
        "expect": {"size": {"min": 1}},
    }
    (folder / "sweep.yaml").write_text(json.dumps(sweep))


def _schedule(api: httpx.Client, sweep: Json) -> None:
    nightly = sweep | {"name": "nightly", "matrix": {"level": [5]}}
    rules = {"cron": "0 2 * * *", "zone": "Europe/Paris", "watch": [{"figure": "size"}]}
    number = _send(api, "POST /schedules", json={"campaign": nightly, "rules": rules})["id"]
    _send(api, f"POST /schedules/{number}/fire")
    firings = f"GET /schedules/{number}/firings"
    wait_for(lambda: _send(api, firings)["items"][0]["state"] == "passed")
    _send(api, f"POST /schedules/{number}/pause")  # or it would fire whenever it is opened


def _accounts(api: httpx.Client) -> dict[str, str]:
    _send(api, "POST /worker-tokens", json={"name": "bench-host"})
    _send(api, "POST /users", json={"name": "a-viewer", "role": "viewer"})
    link = _send(api, "POST /users", json={"name": "an-admin", "role": "admin"})["path"]
    origin = str(api.base_url).removesuffix("/api/")
    with httpx.Client(base_url=api.base_url, headers={"Origin": origin}, trust_env=False) as own:
        acceptance = {"secret": link.rpartition("#")[2], "password": PASSWORD}
        _send(own, "POST /invitations/accept", json=acceptance)
        token = _send(own, "POST /tokens", json={"name": "notebook"})["secret"]
    return {"name": "an-admin", "password": PASSWORD, "token": token}
