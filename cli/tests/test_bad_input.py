# SPDX-License-Identifier: Apache-2.0
"""Bad input exits 2 with one message, before any lab is started."""

import os
import subprocess
import sys

import pytest

HEAD = "name: x\nexperiment: shell\nparams:\n  commands: [ls]\n"


@pytest.fixture
def boardyard(tmp_path):
    def run(*arguments, **env):
        env = {**os.environ, "BOARDYARD_HOME": str(tmp_path / "home"), **env}
        command = [sys.executable, "-m", "boardyard", *arguments]
        return subprocess.run(command, env=env, cwd=tmp_path, capture_output=True, text=True)

    return run


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEAD + "repeat: 3\n", "line 5, repeat: There is no such key. Did you mean 'repeats'?"),
        (HEAD + "  files: [gone.sh]\n", "line 5, params.files[0]: There is no file gone.sh."),
        (HEAD + "  env: 3\n", "line 5, params.env: 3 is not of type 'object'."),
    ],
)
def test_a_wrong_campaign(boardyard, tmp_path, text, message):
    (tmp_path / "c.yaml").write_text(text)
    done = boardyard("run", "c.yaml", "--json")
    assert (done.returncode, done.stdout) == (2, "")
    [line] = done.stderr.splitlines()
    assert line.startswith(f"boardyard: c.yaml, {message}")
    assert not (tmp_path / "home").exists()


@pytest.mark.parametrize(
    ("arguments", "env", "message"),
    [
        (["run", "first-ligth"], {}, "Did you mean 'first-light'?"),
        (["run", "no/such.yaml"], {}, "no/such.yaml: Cannot read it"),
        (["run", "first-light"], {"BOARDYARD_URL": "http://127.0.0.1:1"}, "BOARDYARD_TOKEN"),
        (["serve", "agent"], {}, "BOARDYARD_WORKER_TOKEN: This is required."),
        (["up"], {"BOARDYARD_INVENTORY": "junk"}, "junk, line 1"),
        (["trace", "summarize", "junk"], {}, "junk"),
        (["images", "upload", "mine", "--kernel", "junk"], {}, "kernel with a rootfs or initrd"),
    ],
)
def test_wrong_arguments_and_settings(boardyard, tmp_path, arguments, env, message):
    (tmp_path / "junk").write_text("junk")
    done = boardyard(*arguments, **env)
    assert done.returncode == 2
    assert message in done.stderr
    assert "Traceback" not in done.stderr


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("results c --metric t --statistic mode", "--statistic: There is no such statistic."),
        ("results c --metric t --kind pie", "--kind: "),
        ("results c --metric t --where level", "--where: Cannot read 'level'. Write it as"),
        ("results c --metric t --relation percent", "--relation: This needs a baseline."),
        ("export c --metric t --kind scatter --out o", "takes two metrics"),
        ("export c", "--out: There is nowhere to write."),
        ("export c --out fig.pdf", "--out: A file holds one exhibit."),
        ("export --report r --rows a --out o", "--report: A report's items are frozen"),
        ("export c --out o --artifacts --anonymous", "--artifacts: "),
        ("exclude 3", "--reason: An exclusion needs a reason."),
        ("report remove r", "This needs items, or else --all."),
    ],
)
def test_wrong_questions_about_results(boardyard, tmp_path, line, message):
    done = boardyard(*line.split())
    [complaint] = done.stderr.splitlines()
    assert (done.returncode, done.stdout) == (2, "")
    assert message in complaint
    assert list(tmp_path.iterdir()) == []


def test_the_command_starts_without_the_libraries_of_results():
    code = "import sys, boardyard.main; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"matplotlib", "scipy", "pyarrow", "sqlalchemy", "fastapi"}.intersection(loaded)


def test_doctor_says_how_to_mend_an_empty_cache(boardyard, tmp_path):
    done = boardyard("doctor", BOARDYARD_CACHE=str(tmp_path / "empty"))
    assert done.returncode == 1
    assert (
        "qemu-system-aarch64: It has not been fetched.\n       Fix: Run 'boardyard setup'."
        in done.stdout
    )


def test_a_damaged_data_folder_says_why_it_cannot_be_read(boardyard, tmp_path):
    (tmp_path / "home").mkdir()
    (tmp_path / "home/boardyard.sqlite").write_text("junk" * 10)
    done = boardyard("report", "list")
    assert done.returncode == 1
    assert "file is not a database" in done.stderr
    assert "Traceback" not in done.stderr
