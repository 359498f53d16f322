# SPDX-License-Identifier: Apache-2.0
import re
import subprocess

import pytest
from backend.tests.publishing.reports import bundled, every_kind, unzipped, write_files

from boardyard_lab.debian import TEX, provide

# The page of acmart's sigconf, which is the smallest. Times stands in for its font.
PREAMBLE = r"""
\documentclass[twocolumn]{article}
\usepackage{booktabs,graphicx}
\setlength\textwidth{506.295pt}\setlength\columnsep{24pt}\setlength\textheight{626pt}
\setlength\oddsidemargin{-19pt}\pagestyle{empty}
"""
TIMES = r"\usepackage[T1]{fontenc}\usepackage{times}"


class Paper:
    """A folder in which pdflatex makes paper.pdf, and Poppler's tools look at it."""

    def __init__(self, folder):
        self.folder = folder
        self._tools = provide(TEX)

    def add(self, frozen, folder="results"):
        write_files(self.folder / folder, unzipped(bundled(frozen)))

    def run(self, program, *arguments, check=True):
        command = [self._tools.program(program), *arguments]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, check=check)
        return done.stdout.decode(errors="replace")

    def compile(self, body, preamble=TIMES):
        """Returns LaTeX's errors, and its complaints of what does not fit."""
        source = rf"{PREAMBLE}{preamble}\begin{{document}}{body}\end{{document}}"
        (self.folder / "paper.tex").write_text(source)
        self.run("pdflatex", "-interaction=nonstopmode", "paper.tex", check=False)
        log = (self.folder / "paper.log").read_text(errors="replace")
        return re.findall(r"(?m)^(?:! .*|Overfull .*|Missing character.*|.*Float too large.*)", log)

    def text(self, file="paper.pdf"):
        return " ".join(self.run("pdftotext", "-raw", file, "-").split())

    def words(self):
        """Each with its left, top, right and bottom, in points."""
        found = re.findall(
            r'xMin="(.*?)" yMin="(.*?)" xMax="(.*?)" yMax="(.*?)">(.*?)<',
            self.run("pdftotext", "-bbox", "paper.pdf", "-"),
        )
        return [(word, *map(float, box)) for *box, word in found]

    def unfit_fonts(self, file="paper.pdf"):
        """Those that publishers refuse: Type 3, or not embedded."""
        fonts = self.run("pdffonts", file).splitlines()[2:]
        assert fonts
        return [line for line in fonts if "Type 3" in line or line.split()[-5] != "yes"]


@pytest.fixture
def paper(tmp_path):
    return Paper(tmp_path)


@pytest.fixture(scope="session")
def whole_bundle():
    return bundled(every_kind())
