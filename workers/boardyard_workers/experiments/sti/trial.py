# SPDX-License-Identifier: Apache-2.0
"""One run: plan, time some sentences as they are streamed, then score all with that plan."""

import csv
import random
import statistics
from collections.abc import Sequence
from dataclasses import dataclass

from boardyard_workers.experiments import CheckFailedError, Origin, RunContext, keep_view
from boardyard_workers.experiments.sti import views
from boardyard_workers.experiments.sti.inputs import Inputs
from boardyard_workers.experiments.sti.installation import Installation
from boardyard_workers.experiments.sti.metrics import METRICS, MIB, TIMES
from boardyard_workers.experiments.sti.params import StiParams
from boardyard_workers.experiments.sti.preparation import Example
from boardyard_workers.experiments.sti.reports import Classified, Inference, Plan

_LOGIT_TOLERANCE = 1e-4
_MOST_SCORING_THREADS = 8


@dataclass(frozen=True)
class Outcome:
    rows: Sequence[int]
    """The evaluation rows that were scored, from 0. The first ones were timed."""
    labels: Sequence[int]
    timed: Classified
    scored: Classified


def run_trial(context: RunContext, params: StiParams, inputs: Inputs) -> None:
    board = context.boards["main"]
    sti = Installation(context, board, inputs)
    _check_labels(inputs.dev, sti.info.labels)
    rows = random.Random(params.seed).sample(range(len(inputs.dev)), len(inputs.dev))
    rows = rows[: params.sentences]
    examples = [inputs.dev[row] for row in rows]
    timed_count = len(rows[: params.timed])
    goal = _goal(params, sti.info.max_tokens)

    with context.step("Profile the board, and plan") as show:
        sti.send("none", [])
        sti.classify("none", goal)
        show(verdict := _verdict(sti.answers("none", 0).plan, params))
        context.log(verdict)
    with context.step(f"Time {timed_count:,} streamed sentences"):
        sti.send("timed", examples[:timed_count])
        with board.phase("inference", timed_count):
            sti.classify("timed", goal)
        timed = sti.answers("timed", timed_count)
    with context.step(f"Score {len(rows):,} sentences with that plan in memory"):
        sti.send("scored", examples)
        threads = min(sti.cores, _MOST_SCORING_THREADS)
        sti.classify("scored", {"plan": timed.plan.spec, "resident": True, "threads": threads})
        scored = sti.answers("scored", len(rows))

    outcome = Outcome(rows, [example.label for example in examples], timed, scored)
    _keep_tables(context, outcome)
    origin = board.origin
    keep_view(context, "plan", views.plan(timed.plan, sti.info, params, origin))
    keep_view(context, "timeline", views.timeline(timed.inferences, params, origin))
    keep_view(context, "importance", views.importance(sti.info))
    check_agreement(outcome)
    _report(context, params, outcome, origin)


def _goal(params: StiParams, max_tokens: int) -> dict[str, object]:
    own = {"buffer-mib": params.buffer_mib} if params.method == "sti" else {"bits": params.bits}
    return {
        "method": params.method,
        **own,
        "deadline-ms": params.deadline_ms,
        "flash-mb-s": params.flash_mb_s,
        "threads": params.threads,
        "tokens": min(params.tokens, max_tokens),
        "profile": "profile",
    }


def _verdict(plan: Plan, params: StiParams) -> str:
    reads = "direct reads" if plan.direct_io else "reads through the page cache"
    return f"{views.describe_plan(plan, params)}; {plan.kernels} kernels; {reads}"


def _check_labels(examples: Sequence[Example], classes: Sequence[str]) -> None:
    for number, example in enumerate(examples, 1):
        if example.label >= len(classes):
            raise CheckFailedError(
                f"Evaluation row {number} has the label {example.label}, but the model's classes "
                f"are 0 to {len(classes) - 1}. Use a model that was trained for this data set."
            )


def check_agreement(outcome: Outcome) -> None:
    """The accuracy speaks for streaming only if streaming gives the same answers."""
    pairs = zip(outcome.rows, outcome.timed.inferences, outcome.scored.inferences, strict=False)
    for row, streamed, resident in pairs:
        apart = max(abs(a - b) for a, b in zip(streamed.logits, resident.logits, strict=True))
        if streamed.label != resident.label or not apart <= _LOGIT_TOLERANCE:
            raise CheckFailedError(
                f"Evaluation row {row + 1} got the logits {streamed.logits} when streamed, "
                f"but {resident.logits} with the same plan in memory."
            )


def _keep_tables(context: RunContext, outcome: Outcome) -> None:
    def keep(name: str, inferences: Sequence[Inference], fields: Sequence[str]) -> None:
        with (path := context.scratch / name).open("w", newline="") as file:
            table = csv.writer(file)
            table.writerow(["row", "label", "answer", *fields])
            for row, label, each in zip(outcome.rows, outcome.labels, inferences, strict=False):
                table.writerow([row + 1, label, each.label, *(getattr(each, f) for f in fields)])
        context.keep(path)

    keep("inferences.csv", outcome.timed.inferences, ["tokens", *TIMES, "read_bytes"])
    keep("answers.csv", outcome.scored.inferences, ["tokens", "truncated"])


def _report(context: RunContext, params: StiParams, outcome: Outcome, origin: Origin) -> None:
    plan, timed, scored = outcome.timed.plan, outcome.timed.inferences, outcome.scored.inferences
    right = [each.label == label for each, label in zip(scored, outcome.labels, strict=True)]
    late = [each.latency_ms > params.deadline_ms for each in timed]
    observed = {
        "accuracy_pct": 100 * statistics.fmean(right),
        "deadline_miss_pct": 100 * statistics.fmean(late),
        "peak_rss_mib": outcome.timed.peak_rss_bytes / MIB,
        "weights_mib": (plan.buffer_bytes + plan.working_bytes) / MIB,
        "streamed_mib": plan.streamed_bytes / MIB,
        "depth": plan.depth,
        "width": plan.width,
        "mean_bits": statistics.fmean(bits for layer in plan.bits for bits in layer),
        "scored": len(scored),
        "truncated": sum(each.truncated for each in scored),
    }
    modelled = {"predicted_ms": plan.predicted_ms, "meets_deadline": plan.meets_deadline}
    if params.flash_mb_s:
        modelled["paced_flash_mb_s"] = params.flash_mb_s
    for values, whence in ((observed, origin), (modelled, Origin.MODELLED)):
        for name, value in values.items():
            context.metric(name, float(value), METRICS[name].unit, whence)
    for name in TIMES:
        context.samples(name, (getattr(each, name) for each in timed), "ms", origin)
