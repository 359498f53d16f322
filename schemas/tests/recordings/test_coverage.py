# SPDX-License-Identifier: Apache-2.0
"""Templates' coverage, held against plain evaluation of their constraints."""

import itertools
import random

import pytest
from e2e.harness.templates import request_template, reset_template

from boardyard_schemas.problems import BadInputError
from boardyard_schemas.recordings.coverage.asking import ask
from boardyard_schemas.recordings.coverage.grid import coverage_of
from boardyard_schemas.recordings.coverage.models import CellRun, TemplateLink
from boardyard_schemas.recordings.coverage.plan import Plan
from boardyard_schemas.recordings.coverage.ranges import contains, merge, region_of
from boardyard_schemas.recordings.coverage.scope import Scope
from boardyard_schemas.recordings.expressions import Named, evaluate, parse
from boardyard_schemas.recordings.reader import Recording

TOP = 2**64 - 1
VALUES = [0, 1, 2, 3, 4, 5, TOP - 1, TOP]
SCHEMAS = {
    "medium": {"enum": ["sd", "usb"], "type": "string", "default": "sd"},
    "write": {"type": "boolean", "default": False},
    "blocks": {"type": "integer", "minimum": 1, "maximum": 256},
}


def scopes(*builders):
    recordings = [Recording(builder.to_bytes()) for builder in builders]
    return [Scope.of(r, TemplateLink(name=r.value_of("name"), id=None)) for r in recordings]


def cells(group):
    places = itertools.product(*([value.text for value in axis.values] for axis in group.axes))
    return dict(zip(places, group.cells, strict=True))


def random_constraint(rng):
    def clause():
        sides = [rng.choice("ab"), rng.choice([*map(str, VALUES), "(1 + 2)", "~0"])]
        rng.shuffle(sides)
        comparison = f" {rng.choice(['==', '!=', '<', '<=', '>', '>='])} ".join(sides)
        return rng.choice([comparison] * 6 + ["a", "!b", "2 > 1"])

    return parse(" && ".join(clause() for _ in range(rng.randint(1, 3))))


def test_ranges_and_their_merger_hold_exactly_what_the_constraints_do():
    rng = random.Random(1)
    for _ in range(150):
        templates = [random_constraint(rng) for _ in range(rng.randint(1, 4))]
        merged = merge(filter(None, (region_of("ab", [each]) for each in templates)))
        assert not any(region.conditions for region, _ in merged)
        for a, b in itertools.product(VALUES, repeat=2):
            holds = any(evaluate(each, {Named("a"): a, Named("b"): b}) for each in templates)
            inside = (contains(r.ranges["a"], a) and contains(r.ranges["b"], b) for r, _ in merged)
            assert any(inside) == holds, (templates, a, b)


@pytest.mark.parametrize("text", ["a < b", "(a + 1) < 9", "(a == 1) || (a == 3)", "a < (1 / 0)"])
def test_what_is_no_range_is_kept_as_a_condition(text):
    region = region_of("ab", [parse(f"b <= 7 && ({text})")])
    assert region == ({"a": ((0, TOP),), "b": ((0, 7),)}, (text,))


def test_templates_of_one_cell_merge_and_gaps_are_uncovered():
    [group] = coverage_of(
        scopes(
            reset_template(),
            request_template(False, 1, "sector < 2048"),
            request_template(False, 1, "sector >= 2048 && sector < 4096"),
            request_template(False, 8, "sector <= 8184 && sector % 8 == 0"),
            request_template(True, 8, "sector > 5 && sector < 5"),
        )
    ).groups
    grid = cells(group)
    assert {place: cell.state for place, cell in grid.items()} == {
        ("0", "1"): "covered",
        ("0", "2 to 7"): "uncovered",
        ("0", "8"): "covered",
    }
    [part] = grid["0", "1"].parts
    [reach] = part.reaches
    assert ([r.text for r in reach.ranges], reach.share) == (["0 to 4,095"], "50% of 8,192")
    assert len(part.templates) == 2
    assert grid["0", "8"].parts[0].conditions == ["(sector % 8) == 0"]
    assert [reset.name for reset in group.resets] == ["sd-reset"]
    assert "sd-read-8 also requires (sector % 8) == 0" in group.notes[0]
    assert "No request can satisfy the constraints of sd-write-8" in group.notes[1]


def test_a_campaigns_runs_and_parameters_are_matched_by_name():
    runs = [
        (CellRun(id=1, state="passed"), {"blocks": 1}),
        (CellRun(id=2, state="failed"), {"blocks": 8.0}),
        (CellRun(id=3, state="queued"), {"blocks": 1, "medium": "usb", "write": True}),
    ]
    plan = Plan(SCHEMAS, {}, ["blocks"], runs)
    sd, usb = map(cells, coverage_of(scopes(request_template(False, 1)), plan).groups)
    assert [blocks for write, blocks in sd if write == "1"] == ["1", "2 to 7", "8", "9 to 256"]
    assert (sd["0", "8"].state, sd["0", "8"].run.id) == ("failed", 2)
    assert (usb["1", "1"].state, usb["1", "1"].run.id) == ("recording", 3)
    assert sd["0", "2 to 7"].record == {"blocks": 2}
    assert sd["1", "1"].record["write"] is True
    assert usb["0", "1"].record == {"medium": "usb", "blocks": 1}


def test_a_request_is_judged_by_every_constraint():
    known = scopes(request_template(False, 8, "sector <= 8184", "sector % 8 == 0"))
    plan = Plan(SCHEMAS, {}, ["blocks"], [])
    assert ask("write=false, blocks = 0x8 sector=8,184", known, plan).state == "covered"
    odd = ask("medium=sd write=0 blocks=8 sector=3", known, plan)
    assert (odd.state, odd.record) == ("uncovered", None)
    assert odd.reason == "sd-read-8 requires (sector % 8) == 0."
    assert ask("write=0 blocks=8 sector=8192", known).reason == "sd-read-8 requires sector <= 8184."
    assert ask("write=0 blocks=5 sector=0", known, plan).record == {"blocks": 5}
    assert ask("write=2 blocks=5 sector=0", known, plan).record is None


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("write=0 blocks=8", "Give sector too"),
        ("write=0 block=8", "Did you mean 'blocks'"),
        ("write=-1", "whole number"),
        (f"write={TOP + 1}", "64 bits"),
        ("write=0 write=1", "twice"),
        ("8", "NAME=VALUE"),
        ("medium=usb", "Give medium=sd"),
    ],
)
def test_a_bad_request_is_refused(text, says):
    with pytest.raises(BadInputError, match=says):
        ask(text, scopes(request_template(False, 8)))
