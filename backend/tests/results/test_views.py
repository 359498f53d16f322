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
NODES = [{"id": "a", "label": "A", "column": 0}, {"id": "b", "label": "B", "column": 1}]
GRAPH = {
    "kind": "graph",
    "title": "Kin",
    "columns": ["Before", "After"],
    "nodes": NODES,
    "edges": [{"source": "a", "target": "b"}],
}
FILES = {
    "plan.view.json": json.dumps(GRID),
    "plan.json": json.dumps(GRID),
    "ragged.view.json": json.dumps(GRID | {"rows": ["1", "2"]}),
    "backwards.view.json": json.dumps(BACKWARDS),
    "cut.view.json": json.dumps(GRID)[:-1],
    "huge.view.json": json.dumps(GRID | {"note": "x" * 2**20}),
    "kin.view.json": json.dumps(GRAPH),
    "twins.view.json": json.dumps(GRAPH | {"nodes": NODES * 2}),
    "headless.view.json": json.dumps(GRAPH | {"columns": ["Before"]}),
    "loose.view.json": json.dumps(GRAPH | {"nodes": NODES[:1]}),
    "leftwards.view.json": json.dumps(GRAPH | {"edges": [{"source": "b", "target": "a"}]}),
    "loop.view.json": json.dumps(GRAPH | {"edges": [{"source": "a", "target": "a"}]}),
    "wide.view.json": json.dumps(GRAPH | {"columns": ["Then"] * 17}),
    "crowded.view.json": json.dumps(GRAPH | {"nodes": NODES * 513}),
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


def test_a_graph_is_served_with_its_defaults(lab, ids):
    view = lab.get(f"/views/{ids['kin.view.json']}")
    assert view["nodes"] == [node | {"group": "", "marked": False} for node in NODES]
    assert view["edges"] == [{"source": "a", "target": "b", "dashed": False}]


@pytest.mark.parametrize(
    ("name", "status", "words"),
    [
        ("plan.json", 404, "is not a view"),
        ("ragged.view.json", 409, "do not fill the grid"),
        ("backwards.view.json", 409, "lanes[0].spans[0]: The span ends before"),
        ("cut.view.json", 409, "cut.view.json: Invalid JSON"),
        ("huge.view.json", 409, "over 1 MiB"),
        ("twins.view.json", 409, "Two nodes have the id 'a'"),
        ("headless.view.json", 409, "'b' is in column 1, which has no heading"),
        ("loose.view.json", 409, "names 'b', which is no node's id"),
        ("leftwards.view.json", 409, "from 'b' to 'a' does not lead to a later column"),
        ("loop.view.json", 409, "does not lead to a later column"),
        ("wide.view.json", 409, "at most 16"),
        ("crowded.view.json", 409, "at most 1024"),
    ],
)
def test_other_files_are_refused(lab, ids, name, status, words):
    answer = lab.admin.get(f"/views/{ids[name]}")
    assert answer.status_code == status
    assert words in answer.json()["message"]
