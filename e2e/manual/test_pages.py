# SPDX-License-Identifier: Apache-2.0
"""What can be checked of every page without running it."""

import re

import pytest
from e2e.manual.commands import wrong_commands
from e2e.manual.links import dead_links, local_links
from e2e.manual.pages import ROOT, Page, every_page, guides

each_page = pytest.mark.parametrize("path", every_page(), ids=lambda p: str(p.relative_to(ROOT)))


@each_page
def test_links_lead_somewhere(path):
    assert list(dead_links(Page(path))) == []


@each_page
def test_commands_exist(path):
    assert list(wrong_commands(Page(path))) == []


def test_the_index_names_every_page():
    index = ROOT / "docs/README.md"
    linked = {path for _, path, _ in local_links(Page(index))}
    assert set(ROOT.glob("docs/**/*.md")) - linked == {index}


def test_quoted_files_are_as_quoted():
    copies = [b for path in every_page() for b in Page(path).blocks() if "copy of" in b.marks]
    assert copies
    for block in copies:
        original = (ROOT / block.marks["copy of"]).read_text()
        assert block.text in re.sub(r"  # noqa.*", "", original), block.place


def test_no_guide_hides_commands_under_another_language():
    languages = {block.language for path in guides() for block in Page(path).blocks()}
    assert languages <= {"sh", "python", "text", "yaml", "toml", "csv", "latex"}


@pytest.mark.parametrize(
    "system",
    [
        "psbox",
        "sti",
        "driverlets",
        "gpurip",
        "streambox",
        "enigma",
        "codry",
        "transkernel",
        "trustshadow",
    ],
)
def test_a_system_says_how_to_run_it_what_it_measured_and_how_it_differs(system):
    anchors = Page(ROOT / f"docs/systems/{system}.md").anchors()
    assert {"running-it", "results", "where-it-departs-from-its-paper"} <= anchors
