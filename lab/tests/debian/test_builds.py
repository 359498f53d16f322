# SPDX-License-Identifier: Apache-2.0
import os
import subprocess
import sys

import pytest

from boardyard_lab.builds import build_path, cached_build, forget_unused, run_tool
from boardyard_lab.errors import LabError

pytestmark = pytest.mark.usefixtures("cache")


def test_key_follows_content_and_not_place(tmp_path):
    def key(folder, name, text):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / name).write_text(text)
        return build_path("x", [tmp_path / folder])

    assert key("a", "f", "1") == key("b", "f", "1")
    assert len({key("c", "f", "1"), key("d", "f", "2"), key("e", "g", "1")}) == 3
    assert build_path("x", ["ab", "c"]) != build_path("x", ["a", "bc"])


def test_build_that_was_killed_is_started_afresh_and_then_kept():
    killed = """
import os
from boardyard_lab.builds import cached_build
cached_build("x", [], lambda folder: ((folder / "half").touch(), os._exit(9)))
"""
    assert subprocess.run([sys.executable, "-c", killed]).returncode == 9
    built = cached_build("x", [], lambda folder: (folder / "whole").touch())
    assert [path.name for path in built.iterdir()] == ["whole"]
    assert cached_build("x", [], pytest.fail) == built


def test_failed_step_shows_its_words_and_leaves_nothing(cache):
    with pytest.raises(LabError, match="sh -c failed with status 3:\nno luck"):
        cached_build("x", [], lambda _: run_tool(["sh", "-c", "echo no luck >&2; exit 3"]))
    assert list(cache.glob("builds/x*")) == []


def test_only_long_unused_builds_of_the_same_name_are_forgotten():
    names = [("disk", "used"), ("disk", "old"), ("disk", "new"), ("disk-tools", "old")]
    used, old, new, other = (cached_build(name, [key], id) for name, key in names)
    for folder in (used, old, other):
        os.utime(folder, (0, 0))
    forget_unused(used, days=7)
    assert [folder.exists() for folder in (used, old, new, other)] == [True, False, True, True]
