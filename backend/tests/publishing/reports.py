# SPDX-License-Identifier: Apache-2.0
"""Made-up runs, and a report that has every kind of exhibit."""

import io
import itertools
import math
import random
import zipfile
from datetime import UTC, datetime
from functools import cache

from boardyard_backend.analysis.selection import frozen_for
from boardyard_backend.publishing.bundles import write_bundle
from boardyard_schemas.analysis.datasets import Dataset
from boardyard_schemas.analysis.exhibits import Exhibit
from boardyard_schemas.analysis.reports import FrozenItem, FrozenReport

WHEN = datetime(2026, 3, 14, 15, 9, 26, tzinfo=UTC)
COMMIT = "9fceb02d0ae598e95dc970b74767f19372d61af8"
IMAGE = "5d41402abc4b2a76b9719d911017c592" * 2
METHODS = [
    *("Load&Exec", "StdPL-full", "StdPL-2bit", "StdPL-6bit"),
    *("Preload-full", "Preload-6bit", "Ours_0MB", "Ours"),
]
MATRIX = {
    "method": METHODS,
    "platform": ["Odroid", "Jetson"],
    "task": ["SST-2", "RTE", "QNLI", "QQP"],
    "deadline_ms": [150, 200, 400],
}
ONE_PLACE = {"platform": ["Odroid"], "task": ["SST-2"]}
AWKWARD = [
    *("a_b", "50%", "R&D", "C:\\new", "#1", "$x^2$", "~home", "{a}", "<b>", "a|b", '"q"'),
    *("[1cm]", "*star", "a--b", "''x''", "!`y", "two\nlines", "=1+1", "\\input{x}", "_hidden"),
    *("µs ΔΩ λ", "naïve Łódź", "延迟", "🚀"),
]


def run(number, factors, metrics, **fields):
    facts = {
        "campaign": "quokka-sweep",
        "campaign_id": 1,
        "experiment": "sti",
        "commit": COMMIT,
        "board": f"wombat-{number % 2 + 9}",
        "board_kind": "virt",
        "host": "numbat.uni-x.example",
        "image": "bilby-image",
        "image_id": IMAGE,
        "repeat": 1,
        "run": number,
    }
    return {
        "id": number,
        "campaign_id": 1,
        "state": "passed",
        "boot": None,
        "finished_at": WHEN,
        "factors": facts | {"commands": ["echidna --fast"]} | factors,
        "metrics": metrics,
        "software": {"boardyard": "0.1.0", "dunnart-tools": "2.1"},
        **fields,
    }


def dataset(runs, excluded=(), **fields):
    spec = {"name": "quokka-sweep", "description": "For the Potoroo group"}
    campaign = {"id": 1, "name": "quokka-sweep", "experiment": "sti", "owner": "marguerite"}
    sources = {"kernel": "https://git.uni-x.example/linux"}
    return Dataset(
        campaigns=[campaign | {"created_at": WHEN, "spec": spec}],
        images=[{"id": IMAGE, "name": "bilby-image", "sources": sources}],
        runs=runs,
        exclusions=[
            {"run": number, "reason": reason, "by": "thaddeus", "at": WHEN}
            for number, reason in excluded
        ],
        **fields,
    )


def timings(by_name, origin="measured", unit="ms"):
    """Runs that have the metric `time`, for each value of the factor `name`."""
    pairs = [(name, value) for name, found in by_name.items() for value in found]
    return dataset(
        [
            run(number, {"name": name}, {"time": (value, unit, origin)})
            for number, (name, value) in enumerate(pairs, start=1)
        ],
        order={"name": list(by_name)},
    )


@cache
def sweep():
    """8 methods by 24 settings, 3 times over. One cell is missing, and one has a single run."""
    noise, runs = random.Random(1), []
    for *setting, repeat in itertools.product(*MATRIX.values(), (1, 2, 3)):
        factors = dict(zip(MATRIX, setting, strict=True))
        rank, deadline = METHODS.index(factors["method"]) + 1, factors["deadline_ms"]
        accuracy = 38 + 3.5 * rank + deadline / 20 + 2 * len(factors["task"]) + noise.gauss(0, 0.5)
        metrics = {
            "accuracy": (accuracy - 3 * (factors["platform"] == "Jetson"), "%", "emulated"),
            "memory": (2 ** (rank * 5 % 9) * noise.uniform(0.95, 1.05), "MB", "emulated"),
            "energy": (rank * deadline / 300 * noise.uniform(0.9, 1.1), "J", "modelled"),
        }
        lost = setting == ["StdPL-2bit", "Odroid", "SST-2", 200]
        lone = setting == ["StdPL-full", "Odroid", "SST-2", 400] and repeat > 1
        state = "failed" if lost or lone else "passed"
        runs.append(run(len(runs) + 1, factors | {"repeat": repeat}, metrics, state=state))
    reason = "Marguerite unplugged wombat-9 on 2026-03-01, see /srv/kowari/log.txt"
    return dataset(runs, [(2, reason)], order=MATRIX, better={"accuracy": "higher"})


def with_curves(data):
    """The data with samples, and the data with traces."""
    noise, samples, traces = random.Random(2), {}, {}
    times = [step / 100 for step in range(120)]
    for each in data.runs:
        if each.factors["deadline_ms"] == 150 and each.factors["task"] == "SST-2":
            centre = each.metrics["energy"].value
            samples[each.id] = {"energy": [centre * noise.lognormvariate(0, 0.3) for _ in times]}
            mean = [None if 0.7 < t < 0.8 else centre + math.sin(9 * t) ** 8 for t in times]
            traces[each.id] = {
                "quantity": "power",
                "unit": "W",
                "origin": "modelled",
                "average": centre,
                "time_s": times,
                "mean": mean,
                "low": [level and level - noise.uniform(0.1, 0.2) for level in mean],
                "high": [level and level + noise.uniform(0.1, 0.3) for level in mean],
            }
    return (
        Dataset.model_validate(dict(data) | {"samples": samples}),
        Dataset.model_validate(dict(data) | {"traces": traces}),
    )


def item(name, data, **exhibit):
    asked = Exhibit(**exhibit)
    return FrozenItem(name=name, exhibit=asked, data=frozen_for(asked, data), frozen_at=WHEN)


def by_name(name, data, **exhibit):
    """An item of `timings`."""
    return item(name, data, **{"metrics": ["time"], "rows": ["name"]} | exhibit)


def model_table(name="accuracy", **changes):
    exhibit = {
        "metrics": ["accuracy"],
        "rows": ["method"],
        "columns": ["platform", "task", "deadline_ms"],
        "mark_best": True,
        "decimals": 1,
        "labels": {"deadline_ms": "deadline (ms)"},
    }
    return item(name, sweep(), **exhibit | changes)


@cache
def every_kind():
    data = sweep()
    sampled, traced = with_curves(data)
    by_deadline = {"rows": ["method"], "columns": ["deadline_ms"], "metrics": ["accuracy"]}
    few = ONE_PLACE | {"method": METHODS[:4]}
    curves = {"rows": ["method"], "where": few | {"deadline_ms": [150]}}
    gold = [{"value": 80, "label": "gold"}]
    return report(
        model_table(),
        item(
            "gain",
            data,
            kind="number",
            metrics=["accuracy"],
            where=ONE_PLACE | {"method": ["Ours"], "deadline_ms": [200]},
            baseline={"where": {"method": "Load&Exec"}, "relation": "points"},
        ),
        item("bar", data, kind="bar", where=few, references=gold, **by_deadline),
        item("line", data, kind="line", where=few, log_x=True, **by_deadline),
        item("heatmap", data, kind="heatmap", where=ONE_PLACE, mark_best=True, **by_deadline),
        item(
            "scatter",
            data,
            kind="scatter",
            metrics=["memory", "accuracy"],
            rows=["deadline_ms"],
            columns=["method"],
            where=ONE_PLACE | {"deadline_ms": [200, 400]},
            log_x=True,
        ),
        item("cdf", sampled, kind="cdf", metrics=["energy"], **curves),
        item("trace", traced, kind="trace", wide=True, **curves),
    )


def report(*items):
    about = "Drafted at the Potoroo lab"
    return FrozenReport(name="Quokka paper", description=about, author="marguerite", items=items)


def bundled(frozen, template="acm", anonymous=False):
    target = io.BytesIO()
    write_bundle(frozen, template, anonymous=anonymous, target=target)
    return target.getvalue()


def unzipped(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def write_files(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
