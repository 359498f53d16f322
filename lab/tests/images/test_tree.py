# SPDX-License-Identifier: Apache-2.0
import pytest

from boardyard_lab.builds import run_tool
from boardyard_lab.debian import COMPILERS, provide
from boardyard_lab.errors import LabError
from boardyard_lab.images import tree


def test_ext4_holds_the_tree_with_root_as_its_owner(tmp_path):
    tools = provide(COMPILERS)
    files = {"a/run": tree.file(b"#!x"), "a/link": tree.link("run"), "a/tty": tree.CONSOLE}
    tree.write_ext4(files, tmp_path / "fs", "test", tools)
    listing = run_tool([tools.program("debugfs"), "-R", "ls -p /a", tmp_path / "fs"])
    assert [line.split("/", 2)[2] for line in listing.split()[2:]] == [
        "120777/0/0/link/3/",
        "100755/0/0/run/3/",
        "020600/0/0/tty/0/",
    ]


def test_entry_that_cannot_be_written_is_an_error(tmp_path):
    files = {"a": tree.file(b""), "a/below": tree.file(b"")}
    with pytest.raises(LabError, match="Cannot write the test file system"):
        tree.write_ext4(files, tmp_path / "fs", "test", provide(COMPILERS))
    assert list(tmp_path.iterdir()) == []
