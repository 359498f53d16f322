# SPDX-License-Identifier: Apache-2.0
"""Programs that were written against a release still work."""

import json

import pytest
from e2e.compatibility.interfaces.baselines import INTERFACES, Interface, breaks_of, refresh
from e2e.compatibility.interfaces.json_schemas import sent_breaks


@pytest.mark.parametrize("name", INTERFACES)
def test_nothing_that_was_released_is_broken(name):
    assert breaks_of(name, INTERFACES[name]) == []


def _taking(*fields):
    return Interface(lambda: {"properties": {name: {} for name in fields}}, sent_breaks)


def test_a_refresh_takes_up_additions(tmp_path):
    assert refresh({"one": _taking("a")}, tmp_path) == []
    assert refresh({"one": _taking("a", "b")}, tmp_path) == []
    assert json.loads((tmp_path / "one.json").read_text()) == {"properties": {"a": {}, "b": {}}}


def test_a_refresh_that_would_hide_a_break_writes_nothing(tmp_path):
    refresh({"one": _taking("a"), "two": _taking("a")}, tmp_path)
    before = {path: path.read_text() for path in tmp_path.iterdir()}
    found = refresh({"one": _taking("a", "b"), "two": _taking("b")}, tmp_path)
    assert found == ["two: .a: it is gone"]
    assert {path: path.read_text() for path in tmp_path.iterdir()} == before
