# SPDX-License-Identifier: Apache-2.0
import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from boardyard_schemas.campaigns.checks import check_campaign
from boardyard_schemas.campaigns.spec import CampaignSpec
from boardyard_schemas.problems import BadInputError
from boardyard_schemas.yaml_files import YamlDocument, load_model
from boardyard_workers.experiments.shell import Shell

GOOD = """\
name: café
experiment: shell
board: {kind: virt}
params:
  commands:
    - |
      echo one
      echo two
matrix:
  env.MODE: [no, 2024-01-01]
repeats: 2
"""


def check(text):
    document = YamlDocument(text, "c.yaml")
    spec = document.validate(CampaignSpec)
    try:
        return check_campaign(spec, {"shell": Shell.describe("shell")})
    except BadInputError as error:
        raise document.locate(error.problems) from error


@pytest.mark.parametrize(
    "content",
    [
        GOOD.encode("utf-8-sig"),
        GOOD.encode("utf-16"),
        GOOD.encode("cp1252"),
        GOOD.replace("\n", "\r\n").encode(),
        f"---\n# a comment\n\n{GOOD}expect:\n\n...\n".encode(),
        GOOD.rstrip().encode(),
        GOOD.replace("  ", "\xa0\xa0").replace("name: ", "name:\xa0").encode(),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, content):
    (tmp_path / "c.yaml").write_bytes(content)
    spec = load_model(tmp_path / "c.yaml", CampaignSpec)
    assert (spec.name, spec.repeats) == ("café", 2)
    assert spec.params == {"commands": ["echo one\necho two\n"]}
    assert spec.matrix == {"env.MODE": ["no", "2024-01-01"]}


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("repeats:", "repeat:", "line 11, repeat: There is no such key. Did you mean 'repeats'?"),
        ("kind:", "knd:", "line 3, board.knd: There is no such key. Did you mean 'kind'?"),
        ("repeats: 2", "repeats: many", "line 11, repeats: This should be a valid integer, but"),
        ("repeats: 2", "repeats: true", "line 11, repeats: This should be a valid integer, but"),
        (
            "repeats: 2",
            "order: random",
            "line 11, order: This should be 'sequential' or 'shuffled'",
        ),
        ("repeats: 2", "name: again", "line 11, name: This key is given twice. Remove one."),
        ("repeats: 2", "expect:\n  a: {min: 2, max: 1}", "line 12, expect.a: Its min is greater"),
        ("repeats: 2", "expect:\n  a: {max: .nan}", "line 12, expect.a.max: This is not a finite"),
        ("repeats: 2", "boards: {main: {}}", "line 11, boards: Both 'board' and 'boards'"),
        ("café", "", "line 1, name: This is empty. Give it a value, or remove it."),
        ("shell", "SHELL", "Did you mean 'shell'?"),
        ("experiment: shell\n", "", "line 1, experiment: This is required. Add it."),
        ("shell", "shel", "line 2, experiment: There is no experiment named 'shel'. Did you mean"),
        ("{kind: virt}", "virt", "line 3, board: This should be a mapping, but it is 'virt'."),
        ("{kind: virt}", "{kind: virt", "line 3: This is not valid YAML"),
        ("  env.MODE", "\tenv.MODE", "Indent with spaces, not tabs."),
        ("  commands:", "  command:", "line 5, params.command: There is no such parameter. Did"),
        (
            "    - |",
            "    - echo a: b\n    - |",
            "line 6, params.commands[0]: {'echo a': 'b'} is not",
        ),
        ("env.MODE", "level", "line 10, matrix.level[0]: There is no such parameter."),
        ("env.MODE", "env.A-B", "line 10, matrix.env.A-B[0]: There is no such parameter. Match"),
        ("[no, 2024-01-01]", "[1, [2]]", "line 10, matrix.env.MODE[1]: [2] is not of type"),
        ("[no, 2024-01-01]", "[1, 1]", "line 10, matrix.env.MODE: A value is listed twice."),
        ("[no, 2024-01-01]", "5", "line 10, matrix.env.MODE: This should be a valid list"),
        ("café", "!!python/name:os.system", "line 1, name: The tag"),
        (GOOD, "# nothing\n", "line 1: The file is empty."),
        (GOOD, "- a list\n", "line 1: This should be a mapping"),
    ],
)
def test_a_mistake_gets_its_line_field_and_fix(old, new, message):
    with pytest.raises(BadInputError) as caught:
        check(GOOD.replace(old, new))
    assert message in str(caught.value)
    assert str(caught.value).startswith("c.yaml, line ")
    assert all(problem.fix for problem in caught.value.problems)


def test_a_name_may_be_in_any_script():
    name = "電力 👩\u200d🔬"
    assert YamlDocument(GOOD.replace("café", name)).validate(CampaignSpec).name == name


def test_anchors_and_merges_work():
    text = "a: &base {x: 1, y: 2}\nb: {<<: *base, y: 3}\nc: *base\n"
    assert YamlDocument(text).data == {
        "a": {"x": 1, "y": 2},
        "b": {"x": 1, "y": 3},
        "c": {"x": 1, "y": 2},
    }


@pytest.mark.parametrize(
    "text",
    [
        "a0: &a0 x\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(12)),
        "a: &a [*a]",
        "[" * 5000,
        "#" * 300_000,
    ],
    ids=["aliases", "cycle", "nesting", "size"],
)
def test_a_file_past_the_limits_is_refused(text):
    with pytest.raises(BadInputError, match="larger than"):
        YamlDocument(text)


def test_files_are_found_in_params_and_matrix():
    head = "name: x\nexperiment: shell\nparams: {commands: [ls], files: [a]}\n"
    assert check(head) == {("params", "files", 0): "a"}
    swept = {("matrix", "files", 0, 0): "b", ("matrix", "files", 1, 0): "c"}
    assert check(head + "matrix: {files: [[b], [c]]}") == swept


PIECES = [
    *":-[]{}&*!|>'\"#%@`,?=\n\t \0\\",
    "<<: ",
    "!!int ",
    "!!bool ",
    "0o9",
    "0x",
    "\\ud800",
    "1e999",
]


@given(st.lists(st.tuples(st.integers(0, len(GOOD)), st.integers(0, 9), st.sampled_from(PIECES))))
def test_a_mangled_file_is_read_or_refused_but_never_crashes(edits):
    text = GOOD
    for at, removed, piece in edits[:4]:
        text = text[:at] + piece + text[at + removed :]
    with suppress(BadInputError):
        json.dumps(YamlDocument(text).data, allow_nan=False)
        check(text)
