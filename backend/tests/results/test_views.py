# SPDX-License-Identifier: Apache-2.0
"""The typed views that a run keeps as files."""

import json

import pytest

GRID = {
    "kind": "grid",
    "title": "Plan",
    "quantity": "bits",
    "origin": "measured",
    "row_label": "Layer",
    "column_label": "Shard",
    "rows": ["1"],
    "columns": ["1", "2"],
    "cells": [[{"value": 4, "marked": True}, None]],
}
BACKWARDS = {
    "kind": "lanes",
    "title": "Turns",
    "unit": "ms",
    "origin": "measured",
    "lanes": [{"name": "IO", "spans": [{"start": 2, "end": 1, "label": "a"}]}],
}
FILES = {
    "plan.view.json": json.dumps(GRID),
    "plan.json": json.dumps(GRID),
    "ragged.view.json": json.dumps(GRID | {"rows": ["1", "2"]}),
    "backwards.view.json": json.dumps(BACKWARDS),
    "cut.view.json": json.dumps(GRID)[:-1],
    "huge.view.json": json.dumps(GRID | {"note": "x" * 2**20}),
}


@pytest.fixture(scope="module")
def ids(lab):
    lab.report()
    _, [run] = lab.launch()
    files = [{"name": name, "sha256": lab.upload(text.encode())} for name, text in FILES.items()]
    lab.finish(lab.claim(run), files=files)
    [attempt] = lab.get(f"/runs/{run}")["attempts"]
    return {artifact["name"]: artifact["id"] for artifact in attempt["artifacts"]}


def test_a_view_is_served_with_its_defaults(lab, ids):
    view = lab.get(f"/views/{ids['plan.view.json']}")
    assert view.items() >= (GRID | {"log": False, "shades": None}).items()


@pytest.mark.parametrize(
    ("name", "status", "words"),
    [
        ("plan.json", 404, "is not a view"),
        ("ragged.view.json", 409, "do not fill the grid"),
        ("backwards.view.json", 409, "lanes[0].spans[0]: The span ends before"),
        ("cut.view.json", 409, "cut.view.json: Invalid JSON"),
        ("huge.view.json", 409, "over 1 MiB"),
    ],
)
def test_other_files_are_refused(lab, ids, name, status, words):
    answer = lab.admin.get(f"/views/{ids[name]}")
    assert answer.status_code == status
    assert words in answer.json()["message"]
