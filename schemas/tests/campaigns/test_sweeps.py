# SPDX-License-Identifier: Apache-2.0
import itertools
from collections import defaultdict

import pytest
from hypothesis import given
from hypothesis import strategies as st

from boardyard_schemas.campaigns.checks import check_campaign
from boardyard_schemas.campaigns.matrix import cells, plan_runs, trial_of
from boardyard_schemas.campaigns.spec import CampaignSpec
from boardyard_schemas.problems import BadInputError
from boardyard_schemas.yaml_files import YamlDocument
from boardyard_workers.experiments.shell import Shell

HEAD = "name: x\nexperiment: shell\nparams: {commands: [ls]}\n"


def checked(text):
    document = YamlDocument(HEAD + text)
    spec = document.validate(CampaignSpec)
    try:
        return spec, check_campaign(spec, {"shell": Shell.describe("shell")})
    except BadInputError as error:
        raise document.locate(error.problems) from error


def test_each_case_is_crossed_with_the_matrix_less_what_is_excluded():
    spec, _ = checked(
        "matrix: {env.MS: [150, 400]}\n"
        "cases:\n- {env.WAY: plain}\n- {env.WAY: packed, env.BITS: [2, 6]}\n"
        "exclude:\n- {env.BITS: 6, env.MS: 150.0}\n"
    )
    assert spec.swept == ["env.WAY", "env.BITS", "env.MS"]
    assert [tuple(cell.values()) for cell in cells(spec)] == [
        ("plain", 150),
        ("plain", 400),
        ("packed", 2, 150),
        ("packed", 2, 400),
        ("packed", 6, 400),
    ]
    (trial,) = plan_runs(trial_of(spec))
    assert trial.params["env"] == {"WAY": "plain", "MS": 150}


digits = st.lists(st.integers(0, 3), min_size=1, max_size=3, unique=True)
rules = st.lists(st.dictionaries(st.sampled_from("abc"), digits, min_size=1), max_size=3)


@given(digits, digits, digits, rules, st.sets(st.sampled_from("abc"), min_size=1))
def test_exclusions_and_board_groups_follow_their_definitions(a, b, c, exclude, compared):
    matrix = {"a": a, "b": b, "c": c}
    spec = CampaignSpec(
        name="x", experiment="x", matrix=matrix, exclude=exclude, same_board=sorted(compared)
    )
    kept = set(itertools.product(a, b, c))
    for rule in exclude:
        kept -= set(itertools.product(*(matrix | rule).values()))
    runs = plan_runs(spec)
    assert sorted(tuple(run.cell.values()) for run in runs) == sorted(kept)
    groups = defaultdict(set)
    for run in runs:
        groups[tuple(v for k, v in run.cell.items() if k not in compared)].add(run.board_group)
    assert sum(map(len, groups.values())) == len(groups) == len({r.board_group for r in runs})


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("exclude:\n- {env.B: 1}", "line 6, exclude[0].env.B: This parameter is not in the matrix"),
        ("exclude:\n- {env.A: '1'}", "line 6, exclude[0].env.A: No cell has the value 1."),
        ("exclude:\n- {env.A: [1, 2]}", "exclude: Every cell is excluded."),
        ("exclude:\n- {}", "line 6, exclude[0]:"),
        ("cases:\n- {env.A: 3}", "line 6, cases[0].env.A: This parameter is in the matrix too."),
        ("cases:\n- {env.B: [1, 2]}\n- {env.B: 2}", "line 7, cases[1]: An earlier case also"),
        ("cases:\n- {env.B: 1}\n- {env.C: 1}\nexclude: [{env.B: 1, env.C: 1}]", "No cell has all"),
        ("cases:\n- {env.B: 1}\n- {comands: 1}", "line 7, cases[1].comands[0]: There is no such"),
        ("same_board: [env.a]", "line 5, same_board[0]: This parameter is not in the matrix"),
        ("same_board: 3", "line 5, same_board: This is no flag or list of names."),
        ("priority: urgent", "line 5, priority:"),
    ],
)
def test_a_sweep_that_would_mislead_is_refused_at_its_line(text, said):
    with pytest.raises(BadInputError) as refusal:
        checked("matrix: {env.A: [1, 2]}\n" + text)
    assert said in str(refusal.value)


def test_a_file_in_a_case_is_found_for_upload():
    _, files = checked("cases:\n- {files: [[a.bin], [b.bin]]}\nexclude:\n")
    assert files == {("cases", 0, "files", 0, 0): "a.bin", ("cases", 0, "files", 1, 0): "b.bin"}
