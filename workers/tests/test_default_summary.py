# SPDX-License-Identifier: Apache-2.0
from types import SimpleNamespace
from typing import ClassVar

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import ValidationError

from boardyard_backend.analysis import answer
from boardyard_schemas.analysis.datasets import Dataset, RunRecord, parameter_factors
from boardyard_schemas.campaigns.matrix import plan_runs
from boardyard_schemas.campaigns.spec import CampaignSpec
from boardyard_schemas.results import Quantity
from boardyard_schemas.runs import RunState
from boardyard_workers.experiments import Exhibit, Experiment, MetricInfo, Summary
from boardyard_workers.experiments.interface import summary_of


class Plain(Experiment):
    def run(self, context, params):
        raise NotImplementedError


def campaign(measure, **keys):
    """`measure` gives each run's metrics, as (value, unit[, origin]), and may change the run."""
    spec = CampaignSpec(name="x", experiment="x", **keys)
    runs = []
    for number, planned in enumerate(plan_runs(spec), 1):
        facts = {"state": RunState.PASSED, "boot": None, "placements": ["one"]}
        run = SimpleNamespace(id=number, **facts, **vars(planned))
        run.metrics = {name: quantity(*found) for name, found in measure(run).items()}
        runs.append(run)
    return SimpleNamespace(spec=spec, runs=runs)


def quantity(value, unit, origin="measured"):
    return Quantity(value=value, unit=unit, origin=origin)


def means(measure, **keys):
    figures = summary_of(Plain(), campaign(measure, **keys)).figures
    return [(name, figure.value) for name, figure in figures.items()]


def exhibits(metrics, experiment=Plain, **keys):
    return summary_of(experiment(), campaign(lambda _: metrics, **keys)).exhibits


def phases(*names):
    endings = {"_duration_s": "s", "_power_w": "W", "_power_peak_w": "W", "_energy_j": "J"}
    endings["_energy_j@cpu"] = "J"
    return {name + ending: (1, unit) for name in names for ending, unit in endings.items()}


def sampled(name, count=100):
    ranks = {name + ending: (1, "ms") for ending in ("", "_p50", "_p95", "_p99")}
    return ranks | {f"{name}_samples": (count, "count")}


def test_only_passed_runs_count():
    def measure(run):
        run.state = RunState.INVALID if run.repeat == 3 else run.state
        return {"p": (run.repeat, "W")}

    assert means(measure, repeats=3) == [("p", 1.5)]


def test_a_boot_counts_once():
    def measure(run):
        run.boot = SimpleNamespace(id=4) if run.id < 4 else None
        return {"p": ({1: 1, 2: 2, 3: 3, 4: 10}[run.id], "W")}

    assert means(measure, repeats=4) == [("p", 6)]


def test_cells_stay_apart_and_in_the_matrixs_order():
    keys = {"matrix": {"n": [9, 2, 5]}, "order": "shuffled", "repeats": 2}
    found = means(lambda run: {"p": (run.cell["n"] + run.repeat, "W")}, **keys)
    assert found == [("p[n=9]", 10.5), ("p[n=2]", 3.5), ("p[n=5]", 6.5)]


def test_origins_are_never_averaged_together():
    found = means(lambda run: {"p": (run.id, "W", ("modelled", "measured")[run.id % 2])}, repeats=2)
    assert found == [("p[measured,W]", 1), ("p[modelled,W]", 2)]


@pytest.mark.parametrize(
    ("sweep", "kind", "rows", "columns", "log_x"),
    [
        ({"matrix": {"app": list("abc"), "way": list("xy")}}, "bar", ("way",), ("app",), False),
        ({"matrix": {"n": [1, 2], "fixed": [7]}}, "bar", (), ("n",), False),
        ({"matrix": {"n": [1, 10, 20, 30], "way": list("xy")}}, "line", ("way",), ("n",), False),
        ({"matrix": {"env.N": [1, 4, 16, 64]}}, "line", (), ("env.N",), True),
        ({"matrix": {"n": [0, 4, 16, 64]}}, "line", (), ("n",), False),
        ({"matrix": {"a": [*range(6)], "b": [*range(7)]}}, "heatmap", ("a",), ("b",), False),
        ({"cases": [{"n": n, "loops": 12 // n} for n in (1, 2, 3)]}, "line", (), ("n",), False),
        ({"cases": [{"m": "a"}, {"m": "b", "bits": [2, 6]}]}, "bar", (), ("m", "bits"), False),
        ({"matrix": {"board": ["a", "b"]}}, "bar", (), ("param.board",), False),
    ],
)
def test_the_first_figure_suits_the_sweep(sweep, kind, rows, columns, log_x):
    [(name, first), *_] = exhibits({**phases("work"), "size": (1, "B")}, **sweep).items()
    assert (name, first.metrics) == ("size", ("size",))
    assert (first.kind, first.rows, first.columns, first.log_x) == (kind, rows, columns, log_x)


def test_with_no_matrix_the_phases_are_compared_and_what_is_bounded_leads():
    metrics = {"size": (1, "B"), **phases("idle", "busy")}
    found = exhibits(metrics, expect={"busy_power_w": {"above": "idle_power_w"}})
    assert list(found) == ["power", "energy", "trace", "metrics"]
    assert found["power"].metrics == ("idle_power_w", "busy_power_w")
    assert found["trace"].marker == "idle"
    assert found["metrics"].metrics[0] == "size"
    assert not any("@" in metric for metric in found["metrics"].metrics)


def test_declared_metrics_lead_and_there_is_only_a_handful():
    class Declaring(Plain):
        metrics: ClassVar = {"m9": MetricInfo(unit="s"), "never": MetricInfo(unit="s")}

    metrics = {**sampled("wait"), **{f"m{n}": (1, "s") for n in range(50)}, **phases("a", "b")}
    found = exhibits(metrics, Declaring, matrix={"way": ["x", "y"]})
    assert list(found) == ["m9", "wait", "m0", "wait-cdf", "energy", "power", "trace", "metrics"]


def test_a_distribution_of_very_many_samples_draws_the_first_repeats():
    def drawn(count, ways):
        found = exhibits(sampled("t", count), matrix={"way": list(ways)}, repeats=10)
        return found["t-cdf"].where if "t-cdf" in found else None

    assert drawn(50_000, "ab") == {}
    assert drawn(100_000, "abcd") == {"repeat": (1, 2)}
    assert drawn(1_000_000, "ab") == {"repeat": (1,)}
    assert drawn(1_000_000, "abcdef") is None


def test_an_experiment_may_bring_its_own_or_none():
    def bringing(own):
        summary = Summary().model_copy(update={"exhibits": own})
        return type("Own", (Plain,), {"summarize": lambda self, results: summary})

    mine = Exhibit(metrics=("p",))
    assert exhibits({"p": (1, "W")}, bringing({"mine": mine})) == {"mine": mine}
    assert exhibits({"p": (1, "W")}, bringing({})) == {}
    with pytest.raises(ValidationError, match="differ only in case"):
        exhibits({"p": (1, "W")}, bringing({"mine": mine, "Mine": mine}))


def answers(results):
    runs = [
        RunRecord(
            id=run.id,
            campaign_id=1,
            state=run.state,
            boot=None,
            factors=parameter_factors(run.params) | {"repeat": run.repeat},
            metrics={name: (q.value, q.unit, q.origin) for name, q in run.metrics.items()},
        )
        for run in results.runs
    ]
    data = Dataset(runs=runs)
    return {name: answer(e, data) for name, e in summary_of(Plain(), results).exhibits.items()}


values = st.sampled_from(
    [0, -1, 1, "1", 2.5, 30, 1000, 10**400, "a", "", None, True, [1], {"k": 1}]
)
scales = st.lists(st.integers(-1, 10**4), min_size=3, max_size=7, unique=True)
names = st.sampled_from(["a", "env.B", "board", "metric", "origin", "c", "d", "e"])
matrices = st.dictionaries(names, scales | st.lists(values, min_size=1, max_size=3), max_size=3)
families = st.sampled_from(
    [
        *({name: (1, "s")} for name in ("t", "T", "metrics", "µ", "a/b", "x" * 200, "@")),
        *({name: (1, "B")} for name in ("size", "own_duration_s", "energy")),
        *(sampled("wait"), phases("a"), phases("b", "c"), phases(*"defghijklmnop")),
    ]
)


@settings(max_examples=80)
@given(matrices, st.booleans(), st.lists(families, max_size=4), st.randoms(use_true_random=True))
def test_the_engine_answers_every_default_exhibit(matrix, with_cases, metrics, random):
    chaos = random.choice([0, 0, 0.02, 0.3])

    def vary(unit):
        odd = [random.random() < chaos for _ in range(3)]
        value = 0 if odd[0] else 10 ** random.uniform(-2, 3)
        return value, "other" if odd[1] else unit, "modelled" if odd[2] else "measured"

    def measure(run):
        run.state = RunState.FAILED if random.random() < chaos else run.state
        every = {name: unit for family in metrics for name, (_, unit) in family.items()}
        return {name: vary(unit) for name, unit in every.items() if random.random() >= chaos}

    cases = [{"way": "plain"}, {"way": "small", "bits": [2, 4, 6]}] if with_cases else []
    sweep = {"matrix": matrix, "cases": cases}
    small = CampaignSpec(name="x", experiment="x", **sweep).most_runs <= 60
    found = answers(campaign(measure, repeats=2 if small else 1, **sweep))
    assert len(found) <= 9
    for each in found.values():
        twins = each.exhibit.kind != "table"
        assert twins or not any("pool" in note for note in each.notes)


def test_more_factors_than_rows_can_hold_spill_into_the_columns():
    table = exhibits({"t": (1, "s"), "u": (1, "s")}, matrix={n: [1, 2] for n in "abcdefg"})[
        "metrics"
    ]
    assert (table.rows, table.columns) == (tuple("abcdef"), ("g",))


def test_a_sweep_too_large_for_one_table_still_gets_one():
    matrix = {"a": [*range(100)], "b": [*range(101)]}
    [table] = answers(campaign(lambda _: {"t": (1, "s")}, matrix=matrix)).values()
    assert "Cells pool runs that differ in b; each setting weighs the same." in table.notes
