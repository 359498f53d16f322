# SPDX-License-Identifier: Apache-2.0
"""Files in the research systems' own formats, as releases wrote them, read as they did then."""

import json
import platform
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey
from e2e.compatibility.stored.answers import BOARDYARD, losses
from e2e.compatibility.stored.privacy import findings
from e2e.harness.streambox import pipeline

from boardyard_workers.experiments.sti.program import build_program
from boardyard_workers.experiments.streambox.plan import plan_of
from boardyard_workers.experiments.streambox.results import windows_of
from boardyard_workers.experiments.streambox.verifying.messages import read_messages
from boardyard_workers.experiments.streambox.verifying.verdict import verify

RELEASED = Path(__file__).with_name("released")
COUNTING_KEY = bytes(range(32))


def each_version(name):
    archives = sorted(RELEASED.glob(f"{name}-*.tar.xz"))
    assert archives
    return pytest.mark.parametrize("archive", archives, ids=lambda path: path.name)


@pytest.fixture
def expected(archive, tmp_path):
    """The archive's other files lie in tmp_path."""
    shutil.unpack_archive(archive, tmp_path)
    return json.loads((tmp_path / "expected.json").read_bytes())


@each_version("sti")
def test_a_shard_file_gives_the_same_logits(expected, tmp_path):
    def sti(action, *options):
        command = [build_program(platform.machine()), action, tmp_path / "model.sti", *options]
        given = "".join(f"{line}\n" for line in expected["lines"]).encode()
        return subprocess.run(command, input=given, stdout=subprocess.PIPE, check=True).stdout

    sti("check")
    assert json.loads(sti("info"))["labels"] == expected["labels"]
    for plan, logits in expected["logits"].items():
        answers = sti("classify", "--plan", plan).splitlines()[1:-1]
        found = np.array([json.loads(answer)["logits"] for answer in answers])
        # Quantised shards round their activations, which another order of sums may tip.
        assert found == pytest.approx(np.array(logits), abs=1e-4 if "@32" in plan else 0.05), plan


@each_version("streambox")
def test_a_capture_is_verified_and_has_the_same_windows(expected, tmp_path):
    owner = X25519PrivateKey.from_private_bytes(COUNTING_KEY)
    assert expected
    for name, stream in expected.items():
        capture, hello = ((tmp_path / f"{name}.{end}").read_bytes() for end in ("capture", "hello"))
        plan = plan_of(pipeline(*stream["operators"]), stream["window_ms"])
        verdict = verify(read_messages(capture, hello, owner, "secure"), plan, 60_000)
        assert (verdict.findings, verdict.counts["events"]) == ([], stream["events"]), name
        windows = windows_of(verdict.messages, plan)
        assert {str(number): rows.tolist() for number, rows in windows.items()} == stream["windows"]


@each_version("manifest")
def test_a_manifest_shows_the_same(expected, tmp_path):
    command = [*BOARDYARD, "manifest", "show", tmp_path / "tool.manifest", "--json"]
    shown = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout
    assert expected["protected"]
    assert list(losses(expected, json.loads(shown))) == []


@each_version("*")
def test_an_archive_tells_nothing_of_its_maker(archive):
    assert list(findings(archive.name, archive.read_bytes())) == []
