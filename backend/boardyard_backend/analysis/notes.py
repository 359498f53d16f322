# SPDX-License-Identifier: Apache-2.0
"""Sentences on what a reader of a table or figure could miss."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from boardyard_backend.analysis.drafts import Draft, Drafter
from boardyard_backend.analysis.factors import text_of
from boardyard_backend.analysis.grouping import DIFFER_AS_A_RULE, EXCLUDED, NO_VALUE, Groups
from boardyard_backend.analysis.names import listed, name_of, setting_text, statistic_name
from boardyard_backend.analysis.printing import percent_text
from boardyard_schemas.analysis.answers import Cell
from boardyard_schemas.analysis.datasets import VALUE_FACTS, Dataset, RunRecord
from boardyard_schemas.analysis.exhibits import Exhibit

_LEFT_OUT = {NO_VALUE: "with no value", "error": "ended in error"}
_ODD_STATES = {
    "missing": "missing",
    "no baseline": "without a baseline",
    "single": "from one run or one boot, with no interval",
    "unbounded": "without a bounded interval",
    "nan": "undefined (NaN)",
    "inf": "infinite",
    "-inf": "infinite",
}


def on_the_runs(exhibit: Exhibit, drafter: Drafter, drafts: Sequence[Draft]) -> Iterator[str]:
    yield from _filter(exhibit, drafter.groups)
    if drafter.pooled:
        alike = "; each setting weighs the same" if drafter.setting_factors else ""
        yield f"Cells pool runs that differ in {_named(exhibit, drafter.pooled)}{alike}."
    counts = {len(draft.estimator.strata) for draft in drafts if draft.estimator}
    if len(counts) > 1:
        yield f"Cells differ in how many settings they pool: from {min(counts)} to {max(counts)}."
    if any(draft.unmatched for draft in drafts):
        yield "A cell and its baseline are compared only on the settings that both have."
    if confounded := _confounded(exhibit, drafts):
        yield f"Cells and their baselines also differ in {_named(exhibit, confounded)}."
    if exhibit.kind == "trace":
        yield from _traces(exhibit, drafts)
    yield from _means_of_samples(exhibit, drafts)


def on_directions(exhibit: Exhibit, data: Dataset) -> Iterator[str]:
    if exhibit.mark_best or exhibit.kind == "scatter":
        known = data.better | exhibit.better
        ways = (f"{known.get(m, 'lower')} {name_of(exhibit, m)}" for m in exhibit.metrics)
        assumed = any(metric not in known for metric in exhibit.metrics)
        yield f"Better {'is taken to mean' if assumed else 'means'} {listed(ways)}."


def on_the_cells(exhibit: Exhibit, cells: Sequence[Cell], drafts: Sequence[Draft]) -> Iterator[str]:
    drawn_whole = exhibit.kind in ("cdf", "trace")
    states = [
        "no baseline" if c.runs and c.shown.state == "missing" else c.shown.state for c in cells
    ]
    odd = (_ODD_STATES[s] for s in states if s in (["missing"] if drawn_whole else _ODD_STATES))
    for what, count in Counter(odd).items():
        if count == len(cells):
            yield f"{'It' if count == 1 else 'Every cell'} is {what}."
        else:
            yield f"{count:,} of {len(cells):,} cells {'is' if count == 1 else 'are'} {what}."
    weak = [cell.shown.confidence or 0 for cell in cells if cell.shown.state == "weak"]
    if weak and not drawn_whole and exhibit.kind != "heatmap":
        least, most = percent_text(min(weak)), percent_text(max(weak))
        share = least if least == most else f"{least} to {most}"
        whose = "1 interval" if len(weak) == 1 else f"{len(weak):,} intervals"
        yield f"Too few boots leave {whose} with a confidence of only {share}."
    left_out = defaultdict[str, set[int]](set)
    for group in (g for draft in drafts for g in (draft.group, draft.baseline_group) if g):
        for why, runs in group.left_out.items():
            left_out[why].update(runs)
    order = sorted(left_out, key=lambda why: (why != EXCLUDED, why))
    if counts := listed(f"{len(left_out[why]):,} {_LEFT_OUT.get(why, why)}" for why in order):
        yield f"Runs left out: {counts}."


def _filter(exhibit: Exhibit, groups: Groups) -> Iterator[str]:
    hidden = []
    for factor, values in exhibit.where.items():
        texts = list(dict.fromkeys(map(text_of, values)))
        if factor not in exhibit.rows + exhibit.columns and factor != "metric":
            some = f"{len(texts):,} values of {name_of(exhibit, factor)}"
            hidden.append(setting_text(exhibit, factor, texts) if len(texts) <= 6 else some)
        if factor not in VALUE_FACTS and len(texts) > 1:
            found = {text for runs in groups.runs.values() for text in _values(factor, runs)}
            if absent := [text for text in texts if text not in found]:
                yield f"No run here has {setting_text(exhibit, factor, absent[:6])}."
    if hidden:
        yield f"Only runs with {listed(hidden)}."


def _confounded(exhibit: Exhibit, drafts: Sequence[Draft]) -> set[str]:
    """Factors that no heading shows, and in which some cell has no value of its baseline's."""
    named = exhibit.baseline.where if exhibit.baseline else {}
    meant = {*named, *exhibit.rows, *exhibit.columns, *DIFFER_AS_A_RULE}
    meant |= {f"{factor}_id" for factor in meant} | {f.removesuffix("_id") for f in meant}
    found: set[str] = set()
    for ours, theirs in ((d.part.runs, d.baseline.runs) for d in drafts if d.part and d.baseline):
        a, b = ours[0].factors, theirs[0].factors
        for factor in (a.keys() | b.keys()) - meant - found:
            unlike = a.get(factor) != b.get(factor)
            if unlike and _values(factor, ours).isdisjoint(_values(factor, theirs)):
                found.add(factor)
    return found


def _traces(exhibit: Exhibit, drafts: Sequence[Draft]) -> Iterator[str]:
    runs = [draft.part.runs[0] for draft in drafts if draft.part]
    if runs:
        yield f"Drawn from run{'s' * (len(runs) > 1)} {listed(str(run.id) for run in runs)}."
    factors = set().union(*(run.factors for run in runs))
    unplaced = factors - {*exhibit.rows, *exhibit.columns, *DIFFER_AS_A_RULE}
    if differing := {factor for factor in unplaced if len(_values(factor, runs)) > 1}:
        yield f"They also differ in {_named(exhibit, differing)}."
    if any(NO_VALUE in draft.group.left_out for draft in drafts):
        source = "the observed series" if exhibit.observed else "a meter"
        yield f"A trace needs {source} and the marker, and clean-up may have removed it."


def _means_of_samples(exhibit: Exhibit, drafts: Sequence[Draft]) -> Iterator[str]:
    if exhibit.statistic != "mean" and exhibit.kind != "cdf":
        parts = (draft.part for draft in drafts if draft.part)
        sampled = (p.metric for p in parts if f"{p.metric}_samples" in p.runs[0].metrics)
        for metric in dict.fromkeys(sampled):
            yield (
                f"This is the {statistic_name(exhibit)} of the runs' means, not of single samples: "
                f"for those, see {metric}_p50, {metric}_p95, {metric}_p99 or a CDF."
            )


def _values(factor: str, runs: Iterable[RunRecord]) -> set[str]:
    return {text_of(run.factors.get(factor)) for run in runs}


def _named(exhibit: Exhibit, factors: set[str]) -> str:
    doubled = {f"{fact}_id" for fact in ("campaign", "image") if fact in factors}
    return listed(name_of(exhibit, factor) for factor in sorted(factors - doubled))
