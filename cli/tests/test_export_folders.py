# SPDX-License-Identifier: Apache-2.0
"""An export shares its folder with the user's files, and with other exports."""

import hashlib
import json
import os
import resource
import subprocess

import pytest

from boardyard import BadInputError
from boardyard.results.exports import Export, Exportable


class Files(Exportable):
    def __init__(self, files, owner="one"):
        self.files, self.owner = {name: text.encode() for name, text in files.items()}, owner

    def _export(self, template, *, anonymous):
        return Export(self.owner, b"zip", self.files)


def held(folder):
    paths = (path for path in folder.rglob("*") if path.is_file())
    found = {str(path.relative_to(folder)): path.read_text() for path in paths}
    return {name: text for name, text in found.items() if ".boardyard-export/" not in name}


def test_only_what_changed_is_touched_and_only_its_own_stale_files_go(tmp_path):
    Files({"same": "1", "new": "1", "old/deep/a": "1", "shared/b": "1", "kept": "1"}).export(
        tmp_path
    )
    Files({"shared/other": "2"}, "two").export(tmp_path)
    (tmp_path / "kept").write_text("edited")
    os.utime(tmp_path / "same", (5, 5))

    assert Files({"same": "1", "new": "2"}).export(tmp_path) == [tmp_path / "new"]
    assert held(tmp_path) == {"same": "1", "new": "2", "kept": "edited", "shared/other": "2"}
    assert (tmp_path / "same").stat().st_mtime == 5
    assert not (tmp_path / "old").exists()


@pytest.mark.parametrize("whose", ["the user's", "another export's", "edited"])
def test_a_file_in_the_way_stops_everything_unless_forced(tmp_path, whose):
    if whose != "the user's":
        Files({"b": "theirs"}, "one" if whose == "edited" else "two").export(tmp_path)
    if whose != "another export's":
        (tmp_path / "b").write_text("mine")
    before, export = held(tmp_path), Files({"a": "1", "b": "1"})
    with pytest.raises(BadInputError, match=r"/b: This file would be lost.*--force"):
        export.export(tmp_path, bundle=tmp_path / "x.zip")
    assert held(tmp_path) == before
    export.export(tmp_path, force=True)
    assert held(tmp_path) == {"a": "1", "b": "1"}


def test_the_users_readme_stays_even_when_forced_and_the_checksums_still_hold(tmp_path):
    (tmp_path / "README.md").write_text("mine")
    sums = f"{hashlib.sha256(b'ours').hexdigest()}  README.md\n"
    export = Files({"README.md": "ours", "SHA256SUMS": sums})
    export.export(tmp_path, force=True)
    assert held(tmp_path)["README.md"] == "mine"
    subprocess.run(["sha256sum", "--quiet", "-c", "SHA256SUMS"], cwd=tmp_path, check=True)
    assert export.export(tmp_path) == []


@pytest.mark.parametrize("name", ["file/below", "folder"])
def test_what_cannot_be_written_leaves_nothing(tmp_path, name):
    (tmp_path / "file").write_text("mine")
    (tmp_path / "folder").mkdir()
    with pytest.raises(BadInputError, match=f"{name}: "):
        Files({"made/a": "1", name: "1"}).export(tmp_path, force=True)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["file", "folder"]


def test_a_write_that_fails_half_way_leaves_the_last_export(tmp_path):
    Files({"a": "1", "b": "1"}).export(tmp_path)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 22, limits[1]))
    try:
        with pytest.raises(OSError, match="too large"):
            Files({"a": "2", "b": "2" * (1 << 23)}).export(tmp_path)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert held(tmp_path) == {"a": "1", "b": "1"}


def test_a_damaged_ledger_removes_nothing(tmp_path):
    (out := tmp_path / "out").mkdir()
    (tmp_path / "outside").write_text("mine")
    Files({"a": "1"}).export(out)
    [ledger] = (out / ".boardyard-export").iterdir()
    for text in ("<<<<<<< HEAD", json.dumps({"../outside": hashlib.sha256(b"mine").hexdigest()})):
        ledger.write_text(text)
        Files({"b": "1"}).export(out)
    assert held(tmp_path) == {"outside": "mine", "out/a": "1", "out/b": "1"}
