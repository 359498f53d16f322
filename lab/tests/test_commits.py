# SPDX-License-Identifier: Apache-2.0
import subprocess

import pytest

from boardyard_lab.commits import commit_of


@pytest.fixture
def git(tmp_path):
    def run(*arguments):
        who = ["-c", "user.name=t", "-c", "user.email=t@example.org", "-c", "commit.gpgsign=false"]
        return subprocess.check_output(["git", *who, *arguments], cwd=tmp_path, text=True)

    return run


@pytest.fixture
def file(tmp_path):
    (tmp_path / "sweeps").mkdir()
    (tmp_path / "sweeps/a [1].yaml").touch()
    return tmp_path / "sweeps/a [1].yaml"


def test_the_commit_follows_the_state_of_the_repository(tmp_path, git, file, monkeypatch):
    assert commit_of(file) is None
    git("init", "-q")
    assert commit_of(file) is None
    (tmp_path / ".gitignore").write_text("venv/\n")
    git("add", ".")
    git("commit", "-qm", "first")
    head = git("rev-parse", "HEAD")[:12]

    new, ignored = file.with_name("a *.yaml"), tmp_path / "venv/shipped.yaml"
    ignored.parent.mkdir()
    new.touch()
    ignored.touch()
    monkeypatch.setenv("GIT_DIR", str(tmp_path / "another"))
    assert [commit_of(path) for path in (file, new, ignored)] == [head, f"{head}-dirty", None]

    (tmp_path / ".gitignore").write_text("changed")
    assert commit_of(file) == f"{head}-dirty"
    monkeypatch.setenv("PATH", "")
    assert commit_of(file) is None
