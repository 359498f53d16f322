# SPDX-License-Identifier: Apache-2.0
import json
import os
import re
import subprocess
import sys
import sysconfig
import tomllib
import venv
from importlib.metadata import distribution
from pathlib import Path

import pytest
from backend.tests.publishing.reports import (
    COMMIT,
    bundled,
    by_name,
    report,
    timings,
    unzipped,
    write_files,
)
from packaging.requirements import Requirement

from boardyard_schemas.problems import BadInputError

ROOT = Path(__file__).parents[3]


@pytest.fixture(scope="module")
def clean_python(tmp_path_factory):
    """A new environment with the bundle's requirements alone, linked from ours to save time."""
    folder = tmp_path_factory.mktemp("clean")
    venv.create(folder, symlinks=True)
    libraries = Path(sysconfig.get_path("purelib", vars={"base": folder}))
    wanted = unzipped(bundled(report()))["requirements.txt"].decode().split()
    for requirement in map(Requirement, wanted):  # grows while it is walked
        if requirement.marker is None or requirement.marker.evaluate({"extra": ""}):
            found = distribution(requirement.name)
            assert found.version in requirement.specifier
            wanted += found.requires or []
            for top in {file.parts[0] for file in found.files} - {"..", "__pycache__"}:
                if not (libraries / top).exists():
                    (libraries / top).symlink_to(found.locate_file(top))

    def python(*arguments):
        env = {"PATH": os.defpath, "HOME": str(folder)}
        command = [folder / "bin/python", *arguments]
        return subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)

    assert "ModuleNotFoundError" in python("-c", "import boardyard_schemas").stderr
    return python


def test_the_script_gives_the_same_numbers_and_files_with_no_lab(
    whole_bundle, clean_python, tmp_path
):
    files = unzipped(whole_bundle)
    write_files(tmp_path, files)
    done = clean_python(tmp_path / "redraw.py")
    assert done.returncode == 0, done.stderr
    assert "Every number is the same" in done.stdout
    expected = [
        name for name in files if re.match(r"tables|figures|numbers|data/.*cells.json", name)
    ]
    assert len(expected) == 1 + 6 * 4 + 1 + 8
    assert [
        name for name in expected if (tmp_path / "redrawn" / name).read_bytes() != files[name]
    ] == []


@pytest.mark.parametrize(
    ("path", "old", "new", "complaint"),
    [
        ("data/t/frozen.json", b"[11.0,", b"[11.001,", "cell 1: value is 10.0, and the runs give"),
        ("tables/t.tex", b"10.0", b"9.0", "tables/t.tex is not what the runs give"),
        ("bundle.json", b'"time"', b'"tiem"', "cannot be redrawn"),
    ],
)
def test_the_script_notices_a_number_that_was_changed(
    clean_python, tmp_path, path, old, new, complaint
):
    files = unzipped(bundled(report(by_name("t", timings({"a": [9, 10, 11]})))))
    write_files(tmp_path, files | {path: files[path].replace(old, new)})
    done = clean_python(tmp_path / "redraw.py")
    assert done.returncode != 0
    assert complaint in done.stderr


def test_the_script_names_the_same_libraries_as_the_requirements(whole_bundle):
    files = unzipped(whole_bundle)
    block = re.search(r"(?s)# /// script\n(.*?)# ///", files["redraw.py"].decode())[1]
    pins = tomllib.loads(block.replace("# ", ""))["dependencies"]
    assert pins == files["requirements.txt"].decode().split()


def test_another_process_in_another_time_and_place_exports_the_same_bytes(whole_bundle, tmp_path):
    (tmp_path / "matplotlibrc").write_text("pdf.fonttype: 3\nlines.linewidth: 9\n")
    env = {
        "PYTHONHASHSEED": "12345",
        "TZ": "Pacific/Kiritimati",
        "LC_ALL": "C",
        "SOURCE_DATE_EPOCH": "1000000000",
        "MATPLOTLIBRC": str(tmp_path),
    }
    code = (
        "import sys; from backend.tests.publishing.reports import *;"
        "sys.stdout.buffer.write(bundled(every_kind()))"
    )
    again = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, env=os.environ | env)
    ours, theirs = unzipped(whole_bundle), unzipped(again)
    assert [name for name in ours if ours[name] != theirs[name]] == []
    assert again == whole_bundle


def test_the_checksums_cover_every_file(whole_bundle, tmp_path):
    files = unzipped(whole_bundle)
    write_files(tmp_path, files)
    checked = subprocess.check_output(
        ["sha256sum", "--check", "SHA256SUMS"], cwd=tmp_path, text=True
    )
    assert set(checked.splitlines()) == {f"{name}: OK" for name in files.keys() - {"SHA256SUMS"}}


def test_it_says_where_the_runs_came_from(whole_bundle):
    files = unzipped(whole_bundle)
    sources = json.loads(files["provenance.json"])["items"]["accuracy"]
    assert sources["commits"] == [COMMIT]
    assert sources["campaigns"][0]["spec"]["name"] == "quokka-sweep"
    assert sources["images"][0]["sources"].keys() == {"kernel"}
    assert sources["software"][0]["versions"]["dunnart-tools"] == "2.1"
    assert b"accuracy,2," in files["exclusions.csv"]
    assert b"Values are modelled" in files["README.md"]


def test_names_that_some_disks_would_confuse_are_refused():
    data = timings({"a": [1]})
    with pytest.raises(BadInputError, match="Two items are named 'fig'"):
        bundled(report(by_name("Fig", data), by_name("fig", data)))
