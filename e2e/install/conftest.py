# SPDX-License-Identifier: Apache-2.0
"""A wheel, made from the source distribution and installed far from the checkout."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).resolve().parents[2]
UV = Path(sys.executable).with_name("uv")
LEFTOVERS = (
    "frontend/dist/index.html",
    "frontend/dist/assets/left-over.js",
    "firmware/build/left-over.o",
    "firmware/psbox/build/left-over.o",
    "firmware/psbox/__pycache__/left-over.pyc",
    "lab/campaigns/.left-over.yaml.swp",
    "lab/campaigns/left-over.yaml~",
)


@pytest.fixture(scope="session")
def sources(tmp_path_factory):
    """The source distribution, unpacked, and littered as a used checkout is."""
    folder = tmp_path_factory.mktemp("sources")
    subprocess.run([UV, "build", "--quiet", "--sdist", "--out-dir", folder, CHECKOUT], check=True)
    shutil.unpack_archive(next(folder.glob("*.tar.gz")), folder / "unpacked")
    [tree] = (folder / "unpacked").iterdir()
    for name in LEFTOVERS:
        (tree / name).parent.mkdir(parents=True, exist_ok=True)
        (tree / name).write_text("left-over")
    return tree


@pytest.fixture(scope="session")
def build_wheel(sources):
    def build_wheel(out, **environment):
        command = [UV, "build", "--wheel", "--python", sys.executable, "--out-dir", out, sources]
        return subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)

    return build_wheel


@pytest.fixture(scope="session")
def wheel(build_wheel, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    done = build_wheel(folder)
    assert done.returncode == 0, done.stderr
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="session")
def venv(wheel, tmp_path_factory):
    """It has what the wheel asks for, and none of the tools for tests."""
    folder = tmp_path_factory.mktemp("installed") / "venv"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder], check=True)
    options = ["--quiet", "--python", folder, "--constraint", CHECKOUT / "requirements.txt"]
    subprocess.run([UV, "pip", "install", *options, wheel], check=True)
    return folder
