# SPDX-License-Identifier: Apache-2.0
"""What each release stored opens whole: its data folder, its backup and its bundle."""

import gzip
import io
import json
import shutil
import subprocess
import tarfile
from importlib.metadata import version

import httpx
import pytest
from e2e.compatibility.stored.answers import BOARDYARD, api_of, ask, environment, losses
from e2e.compatibility.stored.making import MAX_BYTES, RELEASES
from e2e.compatibility.stored.privacy import findings

import boardyard

FIXTURES = sorted(RELEASES.glob("*.tar.xz"))


@pytest.fixture(scope="module", params=FIXTURES, ids=lambda path: path.name)
def release(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("release")
    shutil.unpack_archive(request.param, folder)
    return folder


@pytest.fixture(scope="module")
def expected(release):
    return json.loads((release / "expected.json").read_text())


@pytest.fixture(scope="module", params=["data folder", "backup"])
def api(request, release, expected):
    home = release / "data"
    if request.param == "backup":
        home = release / "restored"
        restore = [*BOARDYARD, "restore", release / "backup.tar"]
        subprocess.run(restore, env=environment(home), check=True)
    with api_of(home, expected["account"]["token"]) as api:
        yield api


def test_this_version_has_left_a_fixture():
    assert RELEASES / f"{version('boardyard')}.tar.xz" in FIXTURES, "Run 'make stored-fixture'."


def test_every_old_answer_is_within_the_new_one(api, expected):
    assert len(expected["answers"]) > 50
    lost = [
        loss
        for old in expected["answers"]
        for loss in losses(old["answer"], ask(api, old["path"], old["body"]), old["path"])
    ]
    assert lost == []


def test_every_blob_has_its_hash(api, expected):
    assert expected["blobs"]
    assert [ask(api, f"/blobs/{name}") for name in expected["blobs"]] == expected["blobs"]


def test_the_password_still_signs_in(api, expected):
    credentials = {key: expected["account"][key] for key in ("name", "password")}
    answer = httpx.post(f"{api.base_url}session/password", json=credentials, trust_env=False)
    assert answer.json()["name"] == credentials["name"]


def test_the_bundle_gives_the_same_exhibits(release, expected):
    bundle = boardyard.open_bundle(release / "bundle.zip")
    answers = {name: bundle[name].answer.model_dump(mode="json") for name in bundle}
    assert answers
    assert list(losses(expected["bundle"], answers)) == []


@pytest.mark.parametrize("fixture", FIXTURES, ids=lambda path: path.name)
def test_a_fixture_is_small_and_tells_nothing_of_its_maker(fixture):
    assert fixture.stat().st_size <= MAX_BYTES
    assert list(findings(fixture.name, fixture.read_bytes())) == []


@pytest.mark.parametrize(
    "secret", [b"-----BEGIN PRIVATE KEY-----", b"in /home/someone/lab", b'{"host": "bench-7"}']
)
def test_a_secret_is_found_deep_in_an_archive(secret):
    packed, inner = io.BytesIO(), gzip.compress(secret)
    with tarfile.open(fileobj=packed, mode="w:xz") as archive:
        (entry := tarfile.TarInfo("rows.gz")).size = len(inner)
        archive.addfile(entry, io.BytesIO(inner))
    assert list(findings("old.tar.xz", packed.getvalue(), "bench-7"))


@pytest.mark.parametrize(
    ("new", "lost"),
    [
        ({"runs": [{"id": 1, "j": 0.5, "new": 1}, {"id": 2}], "more": 1}, []),
        ({"runs": [{"id": 0}, {"id": 1, "j": 0.5 + 1e-12}, {"id": 2}]}, []),
        ({}, [".runs is gone"]),
        ({"runs": []}, [".runs[0] is gone"]),
        ({"runs": [{"id": 1, "j": 0.5}]}, [".runs[1] is gone"]),
        ({"runs": [{"id": 1}, {"id": 2}]}, [".runs[0].j is gone"]),
        ({"runs": [{"id": 1, "j": 0.501}, {"id": 2}]}, [".runs[0].j was 0.5, and is 0.501"]),
        ({"runs": [{"id": True, "j": 0.5}, {"id": 2}]}, [".runs[0].id was 1, and is True"]),
    ],
)
def test_only_additions_are_no_loss(new, lost):
    assert list(losses({"runs": [{"id": 1, "j": 0.5}, {"id": 2}]}, new)) == lost
