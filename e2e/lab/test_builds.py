# SPDX-License-Identifier: Apache-2.0
"""Builds on a whole lab, with real compilers and a recipe that takes a second."""

import json
import os
import signal
import subprocess
from pathlib import Path

import pytest
from e2e.harness.quick_firmware import write_quick_firmware
from e2e.harness.templates import request_template

from boardyard_lab.commits import commit_of
from boardyard_schemas.recordings import signing
from boardyard_schemas.recordings.reader import Recording

PROGRAM = "int main(void) { return 0; }\n"


@pytest.fixture(scope="module")
def sources(module_home):
    folder = module_home.folder / "my firmware"
    module_home.env["BOARDYARD_FIRMWARE"] = str(folder)
    system = write_quick_firmware(folder)
    git = ["git", "-c", "user.name=t", "-c", "user.email=t@localhost", "-c", "commit.gpgsign=false"]
    for command in (["init"], ["add", "."], ["commit", "-m", "First"]):
        subprocess.run([*git, *command], cwd=folder, check=True, capture_output=True)
    return system


@pytest.fixture(scope="module")
def lab(sources, module_home):
    with module_home.up() as lab:
        assert lab.get("/builds")["total"] == 0
        yield lab


def edit(sources, text):
    """With a comment that no cache has seen."""
    (sources / "main.c").write_text(f"{text}// {os.urandom(8).hex()}\n")


def test_a_campaign_runs_on_the_sources_as_they_were_at_its_launch(lab, sources):
    built = lab.home.command("images", "build", "quick")
    [image] = [image for image in lab.get("/images") if image["name"] == "quick"]
    assert (built.returncode, built.stdout) == (0, f"{image['id']}\n")
    assert image["sources"]["commit"] == commit_of(sources)
    assert not image["sources"]["commit"].endswith("-dirty")
    assert image["sources"]["firmware/quick"].startswith("sha256:")

    campaign = lab.home.write_campaign("grep flavour=spicy /proc/cmdline", image="quick")
    spec = json.loads((lab.home.folder / campaign).read_text())
    (sources / "flavour").write_text("spicy")
    launched = lab.request("POST", "/campaigns", json=spec).json()["id"]
    lab.until(lambda: lab.get(f"/campaigns/{launched}")["finished_at"], 200)
    results = lab.get(f"/campaigns/{launched}")
    assert (results["state"], [b["state"] for b in results["builds"]]) == ("passed", ["passed"])
    assert lab.get("/images")[0]["sources"]["commit"] == f"{image['sources']['commit']}-dirty"


def test_a_failed_build_shows_the_compilers_error_and_ends_the_campaign(lab, sources):
    edit(sources, "int main(void) { return missing; }\n")
    done = lab.home.command("run", lab.home.write_campaign("true", image="quick"))
    assert done.returncode == 1
    assert "It builds the image quick first." in done.stderr
    assert "The image quick was not built" in done.stdout
    assert "main.c:1:25: error: 'missing' undeclared" in done.stdout
    log = lab.home.command("images", "log", lab.get("/builds")["items"][0]["id"])
    assert log.returncode == 1
    assert "aarch64-linux-gnu-gcc -std=c11" in log.stderr


def test_the_labs_key_and_chosen_recordings_are_in_the_bytes_of_an_image(lab, tmp_path):
    public = bytes.fromhex(lab.get("/signing-key")["hex"])
    key = signing.load_key(next(lab.home.folder.rglob("signing-key.pem")))
    files = [tmp_path / f"{blocks}.rec" for blocks in (1, 8)]
    for file in files:
        signing.sign(Recording(request_template(False, int(file.stem)).to_bytes()), file, key)
    ids = [lab.home.command("recording", "upload", file).stdout.strip() for file in files]
    built = lab.home.command("images", "build", "quick-signed", "--recording", *ids)
    [image] = [image for image in lab.get("/images") if image["id"] == built.stdout.strip()]
    initrd = lab.request("GET", f"/blobs/{image['parts']['initrd']['sha256']}").content
    assert initrd.endswith(public + b"".join(file.read_bytes() for file in files))


def compilers_reading(pipe):
    """cc1 is told of the pipe only by its source, so go by what lies in its folder."""
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        try:
            if (process / "comm").read_text() == "cc1\n":
                found += [process] if str(pipe) in (process / "cwd/main.c").read_text() else []
        except OSError:
            continue
    return found


def test_ctrl_c_cancels_a_build_and_ends_its_compiler(lab, sources, tmp_path):
    os.mkfifo(pipe := tmp_path / "never-written")
    edit(sources, f'#include "{pipe}"\n')
    with lab.home.start("images", "build", "quick") as command:
        assert any("gcc" in line and "main.c" in line for line in command.stderr)  # a live log
        lab.until(lambda: compilers_reading(pipe))
        command.send_signal(signal.SIGINT)
        assert "The build was cancelled." in command.communicate()[1]
    assert command.returncode == 1
    lab.until(lambda: not compilers_reading(pipe), 5)


def test_an_image_is_current_the_moment_that_its_build_has_passed(lab, sources):
    for _ in range(3):  # the host's periodic reading cannot fall inside all of them
        edit(sources, PROGRAM)
        path = f"/builds/{lab.request('POST', '/builds', json={'image': 'quick'}).json()['id']}"
        lab.until(lambda path=path: lab.get(path)["finished_at"])
        assert {each["name"]: each["standing"] for each in lab.get("/recipes")}[
            "quick"
        ] == "current"
    assert "current" in lab.home.command("images", "list").stdout
