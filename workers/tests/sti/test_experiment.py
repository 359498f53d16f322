# SPDX-License-Identifier: Apache-2.0
"""What the `sti` experiment works out for itself: classes, stalls, agreement and the summary."""

from contextlib import nullcontext
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from workers.tests.sti.tiny import write_tiny_model

from boardyard_backend.analysis import answer
from boardyard_schemas.analysis.datasets import Dataset, RunRecord, parameter_factors
from boardyard_schemas.campaigns.matrix import plan_runs
from boardyard_schemas.campaigns.spec import CampaignSpec
from boardyard_schemas.problems import BadInputError
from boardyard_schemas.runs import RunState
from boardyard_schemas.yaml_files import load_model
from boardyard_workers.catalog import shipped_campaigns
from boardyard_workers.experiments import CheckFailedError, Origin, Quantity
from boardyard_workers.experiments.sti import inputs, views
from boardyard_workers.experiments.sti.datasets.rows import DataSet, Row
from boardyard_workers.experiments.sti.metrics import METRICS
from boardyard_workers.experiments.sti.params import PrepareParams, StiParams
from boardyard_workers.experiments.sti.reports import Inference
from boardyard_workers.experiments.sti.summary import summarize
from boardyard_workers.experiments.sti.trial import Outcome, check_agreement

SHIPPED = load_model(shipped_campaigns()["sti"], CampaignSpec)


def data_of(*labels):
    return DataSet("data", [Row("train", None, x) for x in labels], [Row("dev", None, labels[0])])


@pytest.mark.parametrize(
    ("classes", "numbers"),
    [
        (("CONTRADICTION", "NEUTRAL", "ENTAILMENT"), [2, 0]),
        (("LABEL_0", "LABEL_1", "LABEL_2"), [0, 2]),
    ],
)
def test_named_classes_take_the_models_numbers_or_else_glues(tmp_path, classes, numbers):
    model = str(write_tiny_model(tmp_path, labels=classes))
    train, _ = inputs.examples_of(data_of("entailment", "contradiction"), model)
    assert [example.label for example in train] == numbers
    with pytest.raises(BadInputError, match="data: The model has no class 'n/a'"):
        inputs.examples_of(data_of("entailment", "n/a"), model)


def test_only_training_rows_reach_the_preparation(monkeypatch):
    monkeypatch.setattr(inputs, "load_dataset", lambda _: data_of(0, 1))
    monkeypatch.setattr(inputs, "prepare", lambda model, examples, recipe, show: examples)
    context = SimpleNamespace(step=lambda _: nullcontext(len), log=len)
    found = inputs.prepare_inputs(context, PrepareParams())
    assert [each.text for each in found.shard_file] == ["train", "train"]
    assert [each.text for each in found.dev] == ["dev"]


def inference(logits=(0, 1), **fields):
    times = dict.fromkeys(("latency_ms", "io_ms", "compute_ms", "stall_ms", "read_bytes"), 1)
    parts = {"tokens": 3, "truncated": False, "embedding": {"io": (0, 1)}, "layers": []}
    return Inference(label=1, logits=logits, **times | parts | fields)


def test_streamed_answers_must_be_the_resident_ones():
    def outcome(*timed):
        scored = SimpleNamespace(inferences=[inference()] * 3)
        return Outcome([7, 4, 9], [1, 1, 1], SimpleNamespace(inferences=timed), scored)

    check_agreement(outcome(inference(), inference()))
    with pytest.raises(CheckFailedError, match="Evaluation row 5 got the logits"):
        check_agreement(outcome(inference(), inference((0, 1.01))))


def test_a_stall_is_a_wait_for_the_layers_own_read():
    layers = [
        {"io": None, "compute": (1.1, 5)},
        {"io": (1, 9), "compute": (9.1, 20)},
        {"io": (9, 15), "compute": (20.1, 25)},
    ]
    shown = views.timeline([inference(layers=layers)], StiParams(), Origin.MEASURED)
    assert [(s.start, s.end) for s in shown.lanes[1].spans if s.waiting] == [(0, 1), (5, 9)]


def results_of(spec, spoil=lambda params, run: None):
    """Accuracy spells out a run's parameters. Only STI at 20 MB/s and the baselines are late."""
    runs = []
    for number, planned in enumerate(plan_runs(spec), 1):
        params = StiParams(**planned.params).settled()
        ours = params.method == "sti"
        accuracy = params.deadline_ms / (10 if ours else 20) + (params.flash_mb_s or 0) / 80
        values = dict.fromkeys([*METRICS, "latency_ms_p95", "latency_ms_samples"], 1) | {
            "accuracy_pct": accuracy + (params.buffer_mib if ours else 0),
            "deadline_miss_pct": 100 * (params.flash_mb_s == 20 or not ours),
            "paced_flash_mb_s": params.flash_mb_s or 0,
        }
        metrics = {k: Quantity(value=v, unit="%", origin="measured") for k, v in values.items()}
        run = SimpleNamespace(id=number, state=RunState.PASSED, metrics=metrics, **vars(planned))
        spoil(params, run)
        runs.append(run)
    return SimpleNamespace(spec=spec, runs=runs)


def figures_of(results):
    return {name: figure.value for name, figure in summarize(results).figures.items()}


def answers_of(results):
    records = [
        RunRecord(
            id=run.id,
            campaign_id=1,
            state=run.state,
            boot=None,
            factors=parameter_factors(run.params),
            metrics={name: (q.value, q.unit, q.origin) for name, q in run.metrics.items()},
        )
        for run in results.runs
    ]
    exhibits = summarize(results).exhibits
    return {name: answer(exhibit, Dataset(runs=records)) for name, exhibit in exhibits.items()}


def test_the_shipped_campaigns_figures():
    figures = figures_of(results_of(SHIPPED))
    assert figures["accuracy_pct"] == 40 + 1 + 1
    assert figures["gain_over_load_exec_pp"] == pytest.approx((7.5 + 10 + 20) / 3 + 1)
    assert figures["deadline_miss_pct"] == pytest.approx(100 / 10)
    assert figures["paced_flash_mb_s"] == 80


def test_a_figure_is_missing_if_its_run_is():
    def spoil(params, run):
        if (params.method, params.deadline_ms, params.buffer_mib) == ("sti", 400, 1):
            run.state = RunState.FAILED

    assert figures_of(results_of(SHIPPED, spoil)).keys() == {
        "deadline_miss_pct",
        "timed",
        "paced_flash_mb_s",
    }


def test_another_campaign_is_judged_at_its_longest_deadline():
    spec = CampaignSpec(name="x", experiment="sti", matrix={"deadline_ms": [900, 50]})
    assert figures_of(results_of(spec))["accuracy_pct"] == 90 + 1


@pytest.mark.parametrize("from_the_form", [{}, StiParams().model_dump(mode="json")])
def test_the_shipped_campaign_has_the_papers_table(from_the_form):
    spec = SHIPPED.model_copy(update={"params": from_the_form | SHIPPED.params})
    answers = answers_of(results_of(spec))
    pivot = answers["accuracy"].pivot
    assert [" ".join(filter(None, labels)) for labels in pivot.rows.labels] == [
        *("Load&Exec 32 bits", "StdPL 32 bits", "StdPL 6 bits", "StdPL 2 bits"),
        *("Preload 32 bits", "Preload 6 bits", "STI 0 MiB", "STI 1 MiB"),
    ]
    assert pivot.columns.labels == (("150",), ("200",), ("400",))
    assert [[cell.best for cell in row] for row in pivot.cells] == [[False] * 3] * 7 + [[True] * 3]
    assert answers["accuracy-memory"].chart.x.log
    assert [p.x for p in answers["accuracy-buffer"].chart.series[0].points] == [0, 1, 4, 8]
    assert [p.x for p in answers["accuracy-flash"].chart.series[0].points] == [20, 80, 320]


SWEEPS = {
    "method": ["sti", "load-exec", "preload"],
    "bits": [4, 32],
    "buffer_mib": [0, 1, 2.5],
    "deadline_ms": [50, 200, 400],
    "flash_mb_s": [None, 20, 80],
    "threads": [1, 2],
    "recipe.bits": [[4], [2, 4]],
}
cells = st.fixed_dictionaries({}, optional={k: st.sampled_from(v) for k, v in SWEEPS.items()})


@settings(max_examples=80, derandomize=True, deadline=None)
@given(
    st.lists(cells.filter(bool), min_size=1, max_size=8, unique_by=lambda c: str(sorted(c.items())))
)
def test_any_campaigns_exhibits_are_answered_and_pool_nothing(cases):
    cases = [{name: [value] for name, value in case.items()} for case in cases]
    results = results_of(CampaignSpec(name="x", experiment="sti", cases=cases))
    params = {run.id: StiParams(**run.params).settled() for run in results.runs}
    for found in answers_of(results).values():
        for cell in (cell for row in found.pivot.cells for cell in row):
            assert len({params[run] for run in cell.runs}) <= 1
