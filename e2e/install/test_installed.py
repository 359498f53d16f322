# SPDX-License-Identifier: Apache-2.0
"""A lab from the installed wheel, with no checkout in reach of its Python or its PATH."""

import json
import os
import re
import socket
import subprocess

import httpx
import pytest
from e2e.harness.another_cache import AFTER_THE_KERNEL, copy_cache

from boardyard.supervision.ports import LOOPBACK
from boardyard_lab.building.sources import folder_hash
from boardyard_lab.shipped import shipped_dir


class Installed:
    def __init__(self, venv, folder):
        self.home = folder / "data"
        self.cache = copy_cache(folder / "cache", without=AFTER_THE_KERNEL)
        self.program = venv / "bin/boardyard"
        ours = {"BOARDYARD_HOME": str(self.home), "BOARDYARD_CACHE": str(self.cache)}
        env = {k: v for k, v in os.environ.items() if k not in ("PYTHONPATH", "VIRTUAL_ENV")}
        self.options = {"env": env | ours | {"PATH": os.defpath}, "cwd": folder, "text": True}

    def __call__(self, *arguments):
        done = subprocess.run([self.program, *arguments], capture_output=True, **self.options)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout


@pytest.fixture(scope="module")
def boardyard(venv, tmp_path_factory):
    return Installed(venv, tmp_path_factory.mktemp("elsewhere"))


@pytest.fixture(scope="module")
def http(boardyard):
    with socket.create_server((LOOPBACK, 0)) as probe:
        port = probe.getsockname()[1]
    command = [boardyard.program, "up", f"--port={port}"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, **boardyard.options) as up:
        try:
            assert any("http://" in line for line in up.stdout), "The lab did not start."
            record = json.loads((boardyard.home / "lab.json").read_text())
            headers = {"Authorization": f"Bearer {record['token']}"}
            with httpx.Client(base_url=record["url"], headers=headers, trust_env=False) as http:
                yield http
        finally:
            up.terminate()
            up.communicate()


def test_up_serves_the_console(http):
    assets = re.findall(r'"(/assets/[^"]+)"', http.get("/campaigns").raise_for_status().text)
    assert any(asset.endswith(".js") for asset in assets)
    assert {http.get(asset).status_code for asset in assets} == {200}


def test_first_light_passes(boardyard, http):
    results = json.loads(boardyard("run", "first-light", "--json"))
    assert results["state"] == "passed"
    assert results["summary"]["two_core_power_w"]["value"] > 0


def test_the_lab_offers_what_is_shipped(http):
    offered = {template["name"] for template in http.get("/api/templates").json()}
    assert len(offered) == len(list(shipped_dir("campaigns").glob("*.yaml")))


def test_firmware_is_compiled_from_the_wheels_sources(boardyard, http):
    image_id = boardyard("images", "build", "lab").split()[-1]
    [image] = [each for each in http.get("/api/images").json() if each["id"].startswith(image_id)]
    psbox = folder_hash(shipped_dir("firmware") / "psbox")
    assert image["sources"]["firmware/psbox"] == f"sha256:{psbox}"
    assert list(boardyard.cache.glob("builds/system-*/**/*.ko"))
