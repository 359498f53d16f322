# SPDX-License-Identifier: Apache-2.0
"""Bad recordings and GPU faults. The GPU's own counts say what really happened."""

import random
from collections import Counter
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from boardyard_schemas.recordings import layout
from boardyard_schemas.results import EventLink
from boardyard_workers.experiments import CheckFailedError, Gpu, GpuFault, InvalidMeasurementError
from boardyard_workers.experiments.gpurip.judge import Judge
from boardyard_workers.experiments.gpurip.places import Options, Place, Preemption
from boardyard_workers.experiments.gpurip.report import Report

KINDS = ("page_table", "lost_interrupt", "preemption")
_CHECKPOINT_JOBS = 4
_MOST_PREEMPTION_TRIES = 60


@dataclass
class Injector:
    gpu: Gpu
    judge: Judge
    recording: Path
    options: Options
    rng: random.Random
    counts: Counter[str] = field(default_factory=Counter)
    links: list[EventLink] = field(default_factory=list)
    _compute_jobs: int = 0
    _jobs_to_preempt: list[int] = field(default_factory=list)

    def check_refusals(self, place: Place, scratch: Path) -> None:
        signed = self.recording.read_bytes()
        body = signed[: -layout.TRAILER_BYTES]
        # The last bytes before a section's padding are a dump's, which only the signature guards.
        altered = body[:-9] + bytes([body[-9] ^ 1]) + signed[len(body) - 8 :]
        inputs = self.judge.fresh_inputs(1).tobytes()
        for reason, content, options in (
            ("unsigned", body, self.options),
            ("altered", altered, self.options),
            ("memory", signed, Options(cap_bytes=4096)),
        ):
            (offered := scratch / f"{reason}.rec").write_bytes(content)
            before = self.gpu.counts().register_accesses
            found = place.run(offered, inputs, options).trouble["reason"]
            touched = self.gpu.counts().register_accesses - before
            if found != reason or touched:
                raise CheckFailedError(
                    f"In {place.name}, a recording that should be refused as {reason} ended as "
                    f"{found or 'accepted'}, after {touched} accesses to the GPU."
                )

    def count_jobs(self, place: Place) -> None:
        before = self.gpu.counts().compute_jobs
        report, _ = self._infer(place, self.options)
        self._compute_jobs = self.gpu.counts().compute_jobs - before
        self._jobs_to_preempt = list(range(report.number("findings", "jobs")))

    def inject_each_kind(self, place: Place) -> None:
        self._inject(place, "page-table")
        self._inject(place, "lost-interrupt")
        self._preempt(place)

    def _inject(self, place: Place, fault: GpuFault) -> None:
        before = self.gpu.counts().faults_fired
        self.gpu.inject(fault, self.rng.randrange(self._compute_jobs))
        report, is_right = self._infer(place, self._perhaps_checkpoints())
        self.gpu.disarm()
        if self.gpu.counts().faults_fired != before + 1:
            raise InvalidMeasurementError(f"A fault ({fault}) was armed, but never came.")
        self._count(fault.replace("-", "_"), is_right and bool(report.lines["divergence"]))
        self.links += report.divergences(f"In {place.name}, {fault}")

    def _preempt(self, place: Place) -> None:
        """A short job is over before it can be preempted. Those tries must end right too."""
        for _ in range(_MOST_PREEMPTION_TRIES):
            job, before = self.rng.choice(self._jobs_to_preempt), self.gpu.counts()
            options = replace(self._perhaps_checkpoints(), preemptions=[Preemption(0, job, 0)])
            report, is_right = self._infer(place, options)
            if not is_right or self.gpu.counts().resets_in_mid_job > before.resets_in_mid_job:
                self._count("preemption", is_right)
                text = f"In {place.name}: preempted"
                self.links += [report.link(line, text) for line in report.lines["preemption"]]
                return
            if len(self._jobs_to_preempt) > 3:
                self._jobs_to_preempt.remove(job)
        raise InvalidMeasurementError("No job lasts long enough to be preempted in its middle.")

    def _perhaps_checkpoints(self) -> Options:
        return replace(self.options, checkpoint_jobs=self.rng.choice((0, _CHECKPOINT_JOBS)))

    def _infer(self, place: Place, options: Options) -> tuple[Report, bool]:
        inputs = self.judge.fresh_inputs(1)
        report = place.run(self.recording, inputs.tobytes(), options)
        if report.status:
            return report, False
        outputs = np.frombuffer(report.outputs, "<f4").reshape(1, *self.judge.network.output_shape)
        return report, self.judge.is_right(inputs, outputs)

    def _count(self, kind: str, is_recovered: bool) -> None:
        self.counts[f"{kind}_faults"] += 1
        self.counts[f"{kind}_faults_recovered"] += is_recovered
