# SPDX-License-Identifier: Apache-2.0
"""The manual's checks, shown pages that are wrong."""

import os
import sys
from pathlib import Path

import pytest
from e2e.manual.commands import wrong_commands
from e2e.manual.links import dead_links
from e2e.manual.pages import Page
from e2e.manual.reader import Reader


@pytest.fixture
def page(tmp_path):
    def write(text):
        (tmp_path / "page.md").write_text(text)
        return Page(tmp_path / "page.md")

    return write


@pytest.fixture
def reader(tmp_path):
    return Reader(tmp_path, {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"})


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("```sh\nboardyard run first-light --dryrun\n```", "no flag --dryrun"),
        ("```sh\nx=$(.venv/bin/boardyard export a \\\n --outt b)\n```", "no flag --outt"),
        ("```console\n$ docker compose exec api boardyard user list\n```", "no command 'user'"),
        ("```sh\nboardyard recording diff a\n```", "is missing"),
        ("```sh\nboardyard export a --out\n```", "requires an argument"),
        ("```sh\nboardyard doctor now\n```", "nothing takes now"),
        ("```yaml\n- boardyard phaze pack gzip\n```", "no command 'phaze'"),
        ("| a |\n|---|\n| `boardyard users add NAME [--rank R]` |", "no flag --rank"),
        ("Run `boardyard run last-light`.", "no shipped campaign"),
        ("Run `make lint tipes`.", "no target 'tipes'"),
        ("Run `make -C firmware up`.", "no target 'up'"),
        ("Run `make -s bench NAME=nothing`.", "no benchmark"),
    ],
)
def test_a_wrong_command_is_found(page, text, fault):
    [found] = wrong_commands(page(text))
    assert fault in found


@pytest.mark.parametrize("link", ["[a](gone.md)", "![a](gone.png)", "[a](page.md#b)", "[a](#b)"])
def test_a_dead_link_is_found(page, link):
    text = f"# An `a`, too\n[fine](#an-a-too) {link}\n```sh\n# b\n```"
    assert len(list(dead_links(page(text)))) == 1


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("```sh\nfalse | cat\ntrue\n```", "status is 1, not 0"),
        ("<!-- exit: 1 -->\n```sh\ntrue\n```", "status is 0, not 1"),
        ("```python\nraise SystemExit(3)\n```", "status is 3"),
        ("```sh\necho 12\n```\n```text\n1\n```", "other output"),
        ("```sh\necho a; echo b\n```\n```text\nb\na\n```", "other output"),
        ("<!-- not run: it fails -->\nText.\n```sh\nfalse\n```", "status is 1"),
        ("<!-- not run: -->\n```sh\nfalse\n```", "unknown mark"),
    ],
)
def test_a_block_that_does_not_do_as_shown_fails(page, reader, text, fault):
    with pytest.raises((AssertionError, ValueError), match=fault):
        reader.follow(page(text))


def test_blocks_share_a_terminal_and_an_invalid_run_is_tried_again(page, reader, tmp_path):
    blocks = [
        "<!-- not run: it fails -->\n```sh\nfalse\n```",
        "```sh\nmkdir in; cd in; word=kept\n"
        "boardyard() { [ -e tried ] || { touch tried; echo invalid; false; }; }\n```",
        "```sh\nboardyard run\necho $word > said\n```",
    ]
    reader.follow(page("\n".join(blocks)))
    assert (tmp_path / "in/said").read_text() == "kept\n"
