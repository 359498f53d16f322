# SPDX-License-Identifier: Apache-2.0
"""The STI experiments and `boardyard sti prepare`, with a tiny model of sentence pairs."""

import csv
import json
import platform
import subprocess

import pytest
from workers.tests.sti.tiny import HEADS, LAYERS, tiny_examples, write_tiny_model

from boardyard_workers.experiments.sti.program import build_program

CLASSES = ("yes", "no")
DEV = tiny_examples(30, pairs=True, seed=1)
RECIPE = {"widths": [0.5], "bits": [4], "sentences": 24}


def write_rows(path, examples):
    rows = (f"{text}\t{pair}\t{CLASSES[label]}\n" for text, pair, label in examples)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("sentence1\tsentence2\tlabel\n" + "".join(rows))


@pytest.fixture(scope="module")
def lab(module_home):
    folder = module_home.folder
    write_tiny_model(folder / "model", labels=CLASSES)
    write_rows(folder / "shelf/pairs/train.tsv", tiny_examples(24, pairs=True))
    write_rows(folder / "shelf/pairs/dev.tsv", DEV)
    (folder / "boards.yaml").write_text("boards: [{name: host, kind: host}]")
    module_home.env |= {"BOARDYARD_DATASETS": "shelf", "BOARDYARD_INVENTORY": "boards.yaml"}
    with module_home.up() as lab:
        yield lab


def run(lab, experiment, params, **keys):
    given = {"model": str(lab.home.folder / "model"), "dataset": "pairs", "recipe": RECIPE}
    return lab.home.run(experiment=experiment, params=given | params, **keys)


def view(lab, run, name):
    return lab.artifact(run, f"{name}.view.json").json()


def table(lab, run, name):
    return list(csv.DictReader(lab.artifact(run, name).text.splitlines()))


@pytest.fixture(scope="module")
def runs(lab):
    cases = [
        {"method": "sti", "buffer_mib": 0.2},
        {"method": "load-exec", "bits": 32},
        {"method": "sti", "deadline_ms": 0.001},
        {"method": "preload", "bits": 3},
        {"dataset": "./elsewhere"},
    ]
    params = {"deadline_ms": 60_000, "flash_mb_s": 50, "timed": 5}
    return run(lab, "sti", params, cases=cases)["runs"]


def test_accuracy_is_that_of_the_commands_file_on_the_dev_rows(lab, runs):
    flags = ["--width", 0.5, "--bits", 4, "--sentences", 24, "--data", "shelf/pairs"]
    done = lab.home.command("sti", "prepare", "model", *flags, "--out", "tiny.sti")
    assert done.returncode == 0, done.stderr
    command = [build_program(platform.machine()), "classify", lab.home.folder / "tiny.sti"]
    lines = "".join(f"{text}\t{pair}\n" for text, pair, _ in DEV)
    depth, width = (int(runs[1]["metrics"][name]["value"]) for name in ("depth", "width"))
    printed = subprocess.check_output(
        [*command, "--plan", f"{depth}x{width}@32"], input=lines, text=True
    )
    answers = [json.loads(line)["label"] for line in printed.splitlines()[1:-1]]
    assert set(answers) == {0, 1}
    right = sum(answer == each.label for answer, each in zip(answers, DEV, strict=True))

    assert runs[1]["metrics"]["accuracy_pct"]["value"] == pytest.approx(100 * right / len(DEV))
    kept = {int(row["row"]): int(row["answer"]) for row in table(lab, runs[1], "answers.csv")}
    assert kept == dict(enumerate(answers, 1))


def test_streaming_is_paced_and_shown(lab, runs):
    elastic, loading = runs[:2]
    assert loading["metrics"]["paced_flash_mb_s"]["value"] == 50
    timed = table(lab, loading, "inferences.csv")
    assert len(timed) == loading["metrics"]["latency_ms_samples"]["value"] == 5
    assert all(float(row["latency_ms"]) > int(row["read_bytes"]) / 50e3 * 0.9 > 1 for row in timed)

    io, compute = (lane["spans"] for lane in view(lab, loading, "timeline")["lanes"])
    assert [span["waiting"] for span in compute] == [True] + [False] * (len(io) - 1)
    assert compute[0]["end"] == io[-1]["end"]
    plan = view(lab, elastic, "plan")
    marks = [cell["marked"] for row in plan["cells"] for cell in row if cell]
    assert marks == sorted(marks, reverse=True)
    assert (marks[0], marks[-1]) == (True, False)
    assert "flash paced to 50 MB/s" in plan["note"]


def test_a_deadline_that_cannot_be_met_is_a_result(lab, runs):
    hasty = runs[2]
    assert hasty["state"] == "passed"
    values = [hasty["metrics"][name]["value"] for name in ("meets_deadline", "deadline_miss_pct")]
    assert values == [0, 100]
    assert view(lab, hasty, "plan")["note"].startswith("No plan meets 0.001 ms. The quickest is")


def test_bad_input_fails_its_run_in_plain_words(runs):
    assert [run["state"] for run in runs[3:]] == ["failed", "failed"]
    assert runs[3]["message"].startswith("The recipe makes no shards of 3 bits.")
    assert runs[4]["message"].startswith("./elsewhere: There is no such folder.")


def test_preparation_is_a_job_of_its_own(lab):
    results = run(lab, "sti-prepare", {})
    [prepared] = results["runs"]
    assert (results["state"], prepared["board"]) == ("passed", None)
    assert [len(row) for row in view(lab, prepared, "importance")["cells"]] == [HEADS] * LAYERS
    sizes = [row[:2] for row in view(lab, prepared, "submodels")["rows"]]
    assert sizes == [[4, 32], [4, 4], [2, 32], [2, 4]]


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["model", "--out", "none/x.sti"], "none/x.sti: The shard file cannot go here."),
        (["model", "--out", "x.sti", "--bits", 9], "The recipe, bits[0]: This should be less"),
        (["shelf", "--out", "x.sti"], "shelf: config.json: No such file"),
    ],
)
def test_the_command_refuses_bad_input(lab, arguments, said):
    done = lab.home.command("sti", "prepare", *arguments, "--data", "pairs")
    assert (done.returncode, said in done.stderr) == (2, True), done.stderr
    assert not (lab.home.folder / "x.sti").exists()
