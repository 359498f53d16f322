# SPDX-License-Identifier: Apache-2.0
"""From one finished sweep to a paper, with no lab running: by command, by make and from Python."""

import json
import statistics
import subprocess
import sys
import zipfile

import numpy as np
import pytest
from scipy import stats

import boardyard
from boardyard.supervision.record import owning

ODD = "=a_b & 5%,<i>"
REPEATS = (1, 2, 3)
MAKEFILE = f"""
BOARDYARD = {sys.executable} -m boardyard
paper.txt: tables/waits.tex speedup.pdf
\tcat tables/waits.tex > $@
tables/waits.tex: FORCE
\t$(BOARDYARD) export --report paper --out . $(STRICT)
speedup.pdf: FORCE
\t$(BOARDYARD) export waits --kind bar --metric wait --baseline way=slow --out $@
FORCE:
"""


@pytest.fixture(scope="module")
def home(module_home):
    matrix = {"way": ["slow", ODD], "load": [1, 10, 100]}
    results = module_home.run(name="waits", experiment="wait", params={}, matrix=matrix, repeats=3)
    assert results["state"] == "passed"
    return module_home


@pytest.fixture
def lab(home, monkeypatch):
    monkeypatch.setenv("BOARDYARD_HOME", str(home.data))
    return boardyard.connect()


def succeed(home, *arguments):
    done = home.command(*arguments)
    assert done.returncode == 0, done.stderr
    return done.stdout


def stamps(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*") if path.is_file()}


def test_a_notebook_reads_the_data_folder_and_does_not_hold_it(home, lab):
    waits = lab.results("waits")
    table = waits.table("wait", rows="way", columns="load", where={"load": np.array([10, 100])})
    with owning(home.data):
        cell = table.cell(way="slow", load=10)
    means = [2 * (10 + repeat) for repeat in REPEATS]
    interval = stats.t.interval(0.95, 2, statistics.mean(means), stats.sem(means))
    assert (cell.estimate.value, len(cell.runs), cell.origin) == (24, 3, "modelled")
    assert (cell.estimate.low, cell.estimate.high) == pytest.approx(interval)
    assert table.cells().num_rows == 4
    assert "=a_b &amp; 5%,&lt;i&gt;" in table._repr_html_()
    assert r"a\_b \& 5\%" in table.latex()

    with lab:
        rows = [row for row in waits.runs().to_pylist() if row["metric"] == "wait"]
        figure = waits.default()
        assert waits.default("metrics", rows="way").answer.pivot.columns.factors == ("metric",)
        ratio = waits.number("wait", where={"way": ODD, "load": 1}, baseline={"way": "slow"})
    assert [row["value"] for row in rows if (row["way"], row["load"]) == ("slow", 10)] == means
    assert ratio.cell().change.value == 0.5
    assert figure.matplotlib().axes[0].get_xscale() == "log"
    assert (figure._repr_html_(), figure._repr_png_()[1:4]) == (None, b"PNG")
    with pytest.raises(boardyard.BadInputError, match="2 cells have these values"):
        table.cell(load=10)
    with pytest.raises(boardyard.BadInputError, match="Did you mean 'columns'"):
        waits.table("wait", colums="load")


def test_the_terminal_shows_a_pivot_and_two_runs(home):
    only_odd = ["--where", "way=" + ODD.replace(",", r"\,"), "--baseline", "load=1"]
    shown = succeed(home, "results", "waits", "--metric", "wait", *only_odd, "--no-intervals")
    assert [float(line.split()[1]) for line in shown.splitlines() if "(n=3)" in line] == [1, 4, 34]
    assert "modelled" in shown

    compared = json.loads(succeed(home, "compare", 1, 2, "--json"))
    assert compared["differences"] == {"load": [1, 10]}
    assert [each["value"] for each in compared["metrics"]["wait"]] == [4, 22]

    done = home.command("results", "waits", "--metric", "wait", "--rows", "laod")
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr == "boardyard: --rows: There is no factor 'laod'. Did you mean 'load'?\n"


def test_a_campaigns_export_has_its_default_exhibits_and_can_be_made_anonymous(home, lab):
    out = home.folder / "all"
    succeed(home, "export", "waits", "--out", out)
    wanted = ["runs.csv", "figures/wait.pdf", "figures/wait-cdf.png", "tables/metrics.tex"]
    assert all((out / name).is_file() for name in wanted)

    lab.results("waits").export(out, anonymous=True)
    assert [name for name in wanted if not (out / name).is_file()] == ["runs.csv"]
    subprocess.run(["sha256sum", "--quiet", "-c", "SHA256SUMS"], cwd=out, check=True)


def test_make_rebuilds_a_paper_only_when_its_report_has_changed(home, lab):
    (paper := home.folder / "paper").mkdir()
    (paper / "Makefile").write_text(MAKEFILE)
    (paper / "README.md").write_text("mine")

    def make(*arguments):
        command = ["make", "--jobs=2", *arguments]
        return subprocess.run(command, cwd=paper, env=home.env, capture_output=True, text=True)

    succeed(home, "report", "add", "paper", "waits", "--metric", "wait", "--name", "waits")
    assert (done := make()).returncode == 0, done.stderr
    before = stamps(paper)

    succeed(home, "exclude", 1, "--reason", "The fan had stopped")
    try:
        strict = make("tables/waits.tex", "STRICT=--fail-if-outdated")
        assert strict.returncode != 0
        assert "waits: 1 changed exclusion" in strict.stderr
        warned = make("--old-file=speedup.pdf")
        assert "boardyard report refresh paper" in warned.stderr
        assert (warned.returncode, stamps(paper)) == (0, before)

        assert lab.report("paper").refresh() == ["waits"]
        assert make("--old-file=speedup.pdf").returncode == 0
        assert "The fan had stopped" in (paper / "paper.txt").read_text()
        assert (paper / "README.md").read_text() == "mine"
        subprocess.run([sys.executable, "redraw.py"], cwd=paper, check=True)
    finally:
        lab.include(1)


def test_a_bundle_opens_with_no_lab_and_another_lab_imports_it(home, lab, tmp_path, monkeypatch):
    with lab:
        report = lab.create_report("sent")
        report.add("p99", lab.results("waits").table("wait_p99", rows="way", columns="load"))
        report.export(bundle=tmp_path / "sent.zip")
        ours = report["p99"]
        with pytest.raises(boardyard.BadInputError, match="already"):
            report.add("p99", ours)

    monkeypatch.setenv("BOARDYARD_HOME", str(tmp_path / "another lab"))
    bundle = boardyard.open_bundle(tmp_path / "sent.zip")
    assert bundle["p99"].answer == ours.answer
    assert bundle.results("p99").table("wait").cell(way="slow", load=100).estimate.value == 204
    assert not (tmp_path / "another lab").exists()

    with boardyard.connect() as another:
        imported = another.import_report(tmp_path / "sent.zip")
        imported.export(tmp_path / "again")
        imported.remove("p99")
        assert list(imported) == []
    with zipfile.ZipFile(tmp_path / "sent.zip") as sent:
        assert (tmp_path / "again/tables/p99.tex").read_bytes() == sent.read("tables/p99.tex")
