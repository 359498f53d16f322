# SPDX-License-Identifier: Apache-2.0
import json
from contextlib import contextmanager
from pathlib import Path

import pytest

from boardyard_lab.board import open_boards
from boardyard_lab.inventory import load_inventory


@pytest.fixture
def describe(tmp_path):
    """A board's description, read from a file. A `target` is put in an environment file."""

    def describe(target=None, tools=None, **keys):
        if target:
            imports = [str(Path(__file__).with_name("stand_ins.py"))]
            environment = {"targets": {"main": target}, "imports": imports, "tools": tools or {}}
            (tmp_path / "env.yaml").write_text(json.dumps(environment))
            keys["environment"] = "env.yaml"
        board = {"name": "mine", "kind": "own", "emulated": True, **keys}
        (tmp_path / "boards.yaml").write_text(json.dumps({"boards": [board]}))
        return load_inventory(tmp_path / "boards.yaml").boards[0]

    return describe


@pytest.fixture
def opened(lab, tmp_path):
    @contextmanager
    def opened(description):
        with open_boards(
            [description], coordinator=lab.address, holder="test/me", state_dir=tmp_path
        ) as (board,):
            yield board

    return opened
