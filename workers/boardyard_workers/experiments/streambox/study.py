# SPDX-License-Identifier: Apache-2.0
"""One run: the stream with all protection, then beside its baseline, then under tampering."""

import random
import statistics
from collections import Counter

from boardyard_workers.experiments import CheckFailedError, Origin, RunContext, TableView, keep_view
from boardyard_workers.experiments.streambox import tampering
from boardyard_workers.experiments.streambox.edge import Edge, Outcome, Place
from boardyard_workers.experiments.streambox.inputs import workload_of
from boardyard_workers.experiments.streambox.installation import install
from boardyard_workers.experiments.streambox.judge import Expected
from boardyard_workers.experiments.streambox.metrics import METRICS
from boardyard_workers.experiments.streambox.params import StreamBoxParams
from boardyard_workers.experiments.streambox.results import windows_of
from boardyard_workers.experiments.streambox.tables.events import Tables
from boardyard_workers.experiments.streambox.tables.output import write_results
from boardyard_workers.experiments.streambox.verifying.verdict import Verdict, verify
from boardyard_workers.experiments.streambox.wire import Protection

_MIB = 2**20
_MOST_SHOWN = 100


class Study:
    def __init__(
        self, context: RunContext, params: StreamBoxParams, tables: Tables, expected: Expected
    ) -> None:
        self._context, self._params, self._tables, self._expected = (
            context,
            params,
            tables,
            expected,
        )
        self._board = context.boards["main"]
        self._workload = workload_of(params, tables.streams)
        self._counts = Counter(judged_windows=0, wrong_windows=0, verifier_findings=0)
        self._faults: list[str] = []
        with context.step("Install") as show:
            self._installed = install(self._board, show, boost=params.boost)
            show(f"{self._workload.event_count:,} events")
            self._edge = Edge(self._board, self._installed.program, context.scratch, self._workload)
        context.log(f"The plan is: {self._workload.plan}")

    def run(self) -> None:
        self._report(in_tee=self._installed.place == "tee")
        self._report(Origin.MEASURED, **self._installed.sizes)
        try:
            self._protected_stream()
            if self._params.pairs and not self._faults:
                self._beside_the_baseline()
            if self._params.tampers and not self._faults:
                self._under_tampering()
        finally:
            self._report(**self._counts)
        if self._faults:
            raise CheckFailedError(self._faults[0])

    def _report(self, origin: Origin | None = None, /, **values: float) -> None:
        for name, value in values.items():
            unit = METRICS[name].unit if name in METRICS else "count"
            self._context.metric(name, float(value), unit, origin or self._board.origin)

    def _stream(self, place: Place, protection: Protection) -> Outcome:
        params = self._params
        outcome = self._edge.run(
            place,
            protection,
            params.rate or 0,
            **params.model_dump(include={"threads", "memory_kib", "pressure_pct", "placement"}),
        )
        if outcome.complaint:
            raise CheckFailedError(outcome.complaint)
        return outcome

    def _verified(self, outcome: Outcome) -> Verdict:
        verdict = verify(outcome.messages(), self._workload.plan, self._params.fresh_ms)
        self._counts["verifier_findings"] += len(verdict.findings)
        found = [verdict.counts[name] for name in ("events", "late", "malformed")]
        wanted = [self._workload.event_count, self._expected.late, self._expected.malformed]
        if verdict.findings:
            self._faults.append(f"The verifier rejects the stream. {verdict}")
        elif found != wanted:
            self._faults.append(f"The log counts {found} events, late and malformed, not {wanted}.")
        return verdict

    def _judged(self, outcome: Outcome) -> Verdict | None:
        verdict = None if outcome.protection == "insecure" else self._verified(outcome)
        messages = verdict.messages if verdict else outcome.messages()
        wrong = self._expected.wrong_windows(windows_of(messages, self._workload.plan))
        self._counts.update(judged_windows=len(self._expected.windows), wrong_windows=len(wrong))
        if wrong:
            self._faults.append(
                f"Window {wrong[0]} is not what DuckDB finds ({outcome.protection})."
            )
        return verdict

    def _protected_stream(self) -> None:
        context = self._context
        with context.step("Stream with all protection") as show:
            with self._board.phase("stream", self._workload.event_count):
                outcome = self._stream(self._installed.place, "secure")
            verdict = self._judged(outcome)
            assert verdict
            show(str(verdict))
        keep_view(context, "verdict", _verdict_view(verdict, self._tables.bad_lines))
        if self._faults:
            return
        windows = windows_of(verdict.messages, self._workload.plan)
        write_results(context.scratch / "results.csv", windows, self._workload, self._tables.legend)
        context.keep(context.scratch / "results.csv")
        context.samples("output_delay_ms", verdict.delays_ms.values(), "ms", self._board.origin)
        engine = outcome.engine
        self._report(
            throughput=outcome.events_per_s / 1e6,
            peak_memory_mib=engine.peak_bytes / _MIB,
            source_held_pct=min(100, 100 * outcome.sent.held_us / engine.elapsed_us),
            memory_waits=engine.pauses + engine.shortages,
            events=verdict.counts["events"],
            late_events=verdict.counts["late"],
            malformed_events=verdict.counts["malformed"] + len(self._tables.bad_lines),
            misleading_hints=verdict.counts["misleading_hints"],
            audit_compression_ratio=verdict.compression_ratio,
        )

    def _beside_the_baseline(self) -> None:
        place, pairs = self._installed.place, []
        with self._context.step("With clear ingress, and with no protection") as show:
            for number in range(self._params.pairs):
                show(f"pair {number + 1} of {self._params.pairs}")
                ours, baseline = (
                    self._stream(place, "clear-ingress"),
                    self._stream("native", "insecure"),
                )
                self._judged(ours)
                self._judged(baseline)
                pairs.append((ours.events_per_s / 1e6, baseline.events_per_s / 1e6))
                self._context.samples(
                    "insecure_output_delay_ms", baseline.delays_ms, "ms", self._board.origin
                )
        losses_pct = [100 * (1 - ours / baseline) for ours, baseline in pairs]
        self._context.log(f"Lost in each pair, in %: {', '.join(f'{x:.1f}' for x in losses_pct)}")
        clear, insecure = map(statistics.median, zip(*pairs, strict=True))
        self._report(clear_ingress_throughput=clear, insecure_throughput=insecure)
        if place == "tee":
            self._report(security_overhead_pct=statistics.median(losses_pct))

    def _under_tampering(self) -> None:
        params, place, trials = self._params, self._installed.place, []
        chooser = random.Random(f"{params.seed} {self._workload.plan}")
        short = tampering.shortened(self._workload, params.seed)
        edge = Edge(self._board, self._installed.program, self._context.scratch, short)
        with self._context.step("Tamper") as show:
            for _ in range(params.tampers):
                control = tampering.try_way(edge, place, "none", chooser)
                self._counts.update(controls=1, false_alarms=bool(control.verdict.findings))
                if control.verdict.findings:
                    self._faults.append(f"The verifier raised a false alarm. {control.verdict}")
            for kind in tampering.KINDS:
                for way in tampering.ways_of(kind, params.tampers, chooser):
                    show(way)
                    if not (trial := tampering.try_way(edge, place, way, chooser)).was_struck:
                        continue
                    trials.append(trial)
                    self._counts.update(
                        {f"{kind}_tampers": 1, f"{kind}_detected": trial.is_detected}
                    )
                    if not trial.is_detected:
                        self._faults.append(f"The verifier missed {way}. It says: {trial.verdict}")
        rows = tuple((t.way, "yes" if t.is_detected else "no", str(t.verdict)) for t in trials)
        columns = ("What the control plane did", "Detected", "What the verifier says")
        keep_view(
            self._context, "tampering", TableView(title="Tampering", columns=columns, rows=rows)
        )


def _verdict_view(verdict: Verdict, bad_lines: list[str]) -> TableView:
    found = [(each.concern.capitalize(), each.text) for each in verdict.findings]
    rows = found or [("Verdict", str(verdict))]
    if late := verdict.counts["late"]:
        share = (
            f"{late:,} of {verdict.counts['events']:,} events came after their window had closed."
        )
        rows.append(("Left out", f"{share} A higher lateness_ms, or columns.sort, keeps them."))
    rows += [("Left out", each) for each in bad_lines]
    return TableView(
        title="The verifier's verdict",
        note=f"From {len(verdict.records):,} audit records in {len(verdict.messages):,} messages"
        + f". The first {_MOST_SHOWN} of {len(rows):,} lines" * (len(rows) > _MOST_SHOWN),
        columns=("Of", "Finding"),
        rows=tuple(rows[:_MOST_SHOWN]),
    )
