# SPDX-License-Identifier: Apache-2.0
"""The path of an attempt: flash, boot, warm up, cool down, run the experiment, measure."""

import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from boardyard_lab.deadline import Deadline
from boardyard_lab.errors import LabError
from boardyard_lab.images.disk import BootDisk
from boardyard_lab.virtual.qemu_build import build_qemu, built_qemu
from boardyard_schemas.dispatch import AssignedBoard, Assignment, Heartbeat
from boardyard_schemas.problems import BadInputError, problems_of
from boardyard_schemas.runs import Boot
from boardyard_workers.attempts.booted_board import LeasedBoard
from boardyard_workers.attempts.bring_up import BringUp
from boardyard_workers.attempts.conditioning import cool_down, warm_up
from boardyard_workers.attempts.context import AttemptContext
from boardyard_workers.attempts.findings import Findings
from boardyard_workers.attempts.journal import Journal
from boardyard_workers.attempts.outcomes import blaming_the_experiment
from boardyard_workers.catalog import installed_experiments
from boardyard_workers.experiments import CheckFailedError, Experiment, InvalidMeasurementError
from boardyard_workers.leases.tenancy import Tenancy


class Attempt:
    def __init__(self, tenancy: Tenancy, assignment: Assignment, last_boot: Boot | None) -> None:
        log_path = tenancy.spool.stream_path(assignment.log_stream)
        self.journal = Journal(log_path, tenancy.lease.beat_soon)
        self.findings = Findings(tenancy.client)
        self.deadline = Deadline(assignment.timeout_s)
        self.boot: Boot | None = None
        """Set once every board is up."""
        self.at_boards = False
        """Whether it got as far as driving them."""
        self._tenancy = tenancy
        self._assignment = assignment
        self._last_boot = last_boot

    def heartbeat(self) -> Heartbeat:
        return Heartbeat(attempt_id=self._assignment.attempt_id, steps=self.journal.steps)

    def perform(self) -> None:
        """Returns if the run passed. The boards stay on only if another may follow it."""
        bench = self._tenancy.bench
        with ExitStack() as stack:
            scratch = stack.enter_context(
                tempfile.TemporaryDirectory(dir=self._tenancy.spool.folder)
            )
            for board in self._assignment.boards:
                console = stack.enter_context(self.journal.output("console", board.name))
                stack.enter_context(bench.overhearing(board.name, console))
            with ExitStack() as giving_up:
                giving_up.callback(bench.close)
                booted = self._drive(Path(scratch))
                if self._assignment.may_be_followed:
                    giving_up.pop_all()
        for leased in booted.values():
            leased.measure(self._assignment.idle_phase)

    def _drive(self, scratch: Path) -> dict[str, LeasedBoard]:
        tenancy, assignment = self._tenancy, self._assignment
        with tenancy.lease.interruptible():
            experiment, params = self._experiment()
            with blaming_the_experiment(self.journal, self.deadline), self.deadline.paused():
                experiment.prepare(self._context({}, scratch), params)
            disks = [self._disk(assigned) for assigned in assignment.boards]
        boards = tenancy.bench.open()
        self.at_boards = True
        booted: dict[str, LeasedBoard] = {}
        with (
            self._storing_companions(booted),
            ExitStack() as running,
            tenancy.lease.interruptible(),
        ):
            bring_up = BringUp(
                assignment, tenancy, running, self.journal, self.findings, scratch, self.deadline
            )
            booted |= {
                assigned.role: bring_up(assigned, boards[assigned.name], disk)
                for assigned, disk in zip(assignment.boards, disks, strict=True)
            }
            self.boot = self._boot_record() if booted else None
            context = self._context(booted, scratch)
            with blaming_the_experiment(self.journal, self.deadline):
                warm_up(context, assignment.warm_ups, lambda each: experiment.run(each, params))
                cool_down(context, assignment.cool_down_s, assignment.cool_down_until)
            self._run(experiment, params, context)
        return booted

    def _context(self, boards: Mapping[str, LeasedBoard], scratch: Path) -> AttemptContext:
        repeat, blobs, client = self._assignment.repeat, self._tenancy.blobs, self._tenancy.client
        return AttemptContext(boards, repeat, scratch, self.journal, self.findings, blobs, client)

    @contextmanager
    def _storing_companions(self, boards: Mapping[str, LeasedBoard]) -> Iterator[None]:
        """After the block, in which the captures end and so make their final fits."""

        def store() -> None:
            for board in boards.values():
                board.store_companions()

        with self._even_if_it_fails(store):
            yield

    @contextmanager
    def _even_if_it_fails(self, keep: Callable[[], None]) -> Iterator[None]:
        """Keeps something after the block. A failed run's artifacts are often what explains it."""
        try:
            yield
        except (CheckFailedError, InvalidMeasurementError):
            try:
                keep()
            except (CheckFailedError, InvalidMeasurementError, LabError) as error:
                self.journal.log(f"Not every artifact was kept. {error}")
            raise
        keep()

    def _experiment(self) -> tuple[Experiment[Any], Any]:
        name, host = self._assignment.experiment, self._tenancy.settings.host
        if (found := installed_experiments().get(name)) is None:
            raise LabError(f"The experiment '{name}' is not installed on {host}.")
        try:
            return found(), found.params.model_validate(self._assignment.params)
        except ValidationError as error:
            refusal = BadInputError(problems_of(error, found.params), "The parameters")
            raise CheckFailedError(str(refusal)) from error

    def _disk(self, assigned: AssignedBoard) -> BootDisk | None:
        """None for a board that is already running, as the lab host is."""
        if assigned.image is None or self._assignment.start == "running":
            return None
        description = self._tenancy.bench.descriptions[assigned.name]
        with self.journal.step(f"Prepare the image for {assigned.name}") as show:
            disk = self._tenancy.blobs.disk(assigned.image, description)
            show(f"{disk.size >> 20} MiB")
        if disk.firmware and not built_qemu():
            self._build_qemu()
        return disk

    def _build_qemu(self) -> None:
        with self.journal.step("Build QEMU for the image") as show, self.deadline.paused():

            def tell(line: str) -> None:
                show(line)
                self.journal.log(line)

            build_qemu(tell)

    def _boot_record(self) -> Boot:
        if self._assignment.start == "running" and (last := self._last_boot):
            return last.model_copy(update={"position": last.position + 1})
        return Boot(
            id=self._assignment.attempt_id,
            position=1,
            flashed=self._assignment.start == "flash"
            and any(each.image for each in self._assignment.boards),
            started_at=self.journal.started_at,
            took_s=self.journal.now_ns() / 1e9,
        )

    def _run(self, experiment: Experiment[Any], params: Any, context: AttemptContext) -> None:
        for board in context.boards.values():
            if board.capture:
                board.capture.begin_measuring()
        with (
            self._even_if_it_fails(lambda: self._collect(context)),
            blaming_the_experiment(self.journal, self.deadline),
        ):
            experiment.run(context, params)

    def _collect(self, context: AttemptContext) -> None:
        with blaming_the_experiment(self.journal, self.deadline):
            self.findings.close_samples(context.scratch)
            for board in context.boards.values():
                board.collect_artifacts()
                board.align_companions()
