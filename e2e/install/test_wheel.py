# SPDX-License-Identifier: Apache-2.0
"""What the wheel holds, and what building it says when it cannot be built."""

import re
import zipfile
from pathlib import Path

import pytest

from boardyard_lab.building.sources import source_files
from boardyard_lab.shipped import shipped_dir


@pytest.fixture(scope="module")
def contents(wheel):
    with zipfile.ZipFile(wheel) as archive:
        yield archive


def test_it_holds_no_leftover_and_no_stale_console(contents):
    litter = re.compile(r"left-over|node_modules|__pycache__|\.pyc$|/build/")
    assert list(filter(litter.search, contents.namelist())) == []
    assert b"<script" in contents.read("boardyard_backend/console_files/index.html")


@pytest.mark.parametrize("name", ["firmware", "inventory", "campaigns", "systems"])
def test_it_holds_each_shipped_file_as_it_is(contents, name):
    folder = shipped_dir(name)
    files = list(source_files(folder))
    assert files
    for file in files:
        packed = contents.getinfo(f"boardyard_lab/{name}/{file}")
        assert contents.read(packed) == (folder / file).read_bytes()
        assert packed.external_attr >> 16 & 0o100 == (folder / file).stat().st_mode & 0o100


def _programs(folder, **scripts):
    folder.mkdir()
    for name, script in scripts.items():
        Path(folder, name).write_text(f"#!/bin/sh\n{script}\n")
        Path(folder, name).chmod(0o755)
    return str(folder)


@pytest.mark.parametrize(
    ("scripts", "complaint"),
    [
        ({}, "needs Node 20.19 or later, with npm, but PATH has no node and no npm"),
        ({"node": "echo v18.20.4", "npm": "true"}, "this Node is v18.20.4"),
        ({"node": "echo v22.1.0", "npm": "echo no network; exit 1"}, "no network"),
    ],
)
def test_without_a_fresh_console_there_is_no_wheel(build_wheel, tmp_path, scripts, complaint):
    done = build_wheel(tmp_path / "out", PATH=_programs(tmp_path / "bin", **scripts))
    assert complaint in done.stderr
    assert "Traceback" not in done.stderr
    assert done.returncode != 0
    assert list(tmp_path.glob("out/*.whl")) == []
