# SPDX-License-Identifier: Apache-2.0
"""The path of an attempt: lock, flash, boot, run the experiment, power off, measure."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from functools import partial
from typing import Any

from pydantic import ValidationError

from boardyard_lab.board import Board, open_boards
from boardyard_lab.clocks import ClockReading
from boardyard_lab.errors import LabError
from boardyard_lab.images.disk import BootDisk
from boardyard_lab.inventory import BoardDescription, load_inventory
from boardyard_lab.meters.settings import SensorSettings
from boardyard_schemas.client import Client
from boardyard_schemas.dispatch import AssignedBoard, Assignment, holder_of
from boardyard_schemas.problems import BadInputError, problems_of
from boardyard_workers.attempts.alignment import reading_regularly
from boardyard_workers.attempts.blob_cache import BlobCache
from boardyard_workers.attempts.booted_board import LeasedBoard
from boardyard_workers.attempts.capture import Capture
from boardyard_workers.attempts.context import AttemptContext
from boardyard_workers.attempts.findings import Findings
from boardyard_workers.attempts.journal import Journal
from boardyard_workers.attempts.lease import Lease, Reason
from boardyard_workers.attempts.outcomes import blaming_the_experiment
from boardyard_workers.catalog import installed_experiments
from boardyard_workers.experiments import CheckFailedError, Experiment, InvalidMeasurementError
from boardyard_workers.settings import WorkerSettings
from boardyard_workers.spool import Spool


class Attempt:
    def __init__(
        self, settings: WorkerSettings, client: Client, assignment: Assignment, spool: Spool
    ) -> None:
        self.journal = Journal(spool.stream_path(assignment.log_stream))
        self.findings = Findings(client)
        self.lease = Lease(client, assignment, self.journal)
        self._settings = settings
        self._assignment = assignment
        self._spool = spool
        self._blobs = BlobCache(client, settings.state_dir)

    def perform(self) -> None:
        """Returns if the run passed. However it ends, the boards are off and unlocked."""
        assigned = self._assignment.boards
        with self.lease.interruptible():
            experiment, params = self._experiment()
            descriptions = self._descriptions()
            disks = [self._disk(*pair) for pair in zip(assigned, descriptions, strict=True)]
        with (
            self._driving(descriptions) as boards,
            ExitStack() as running,
            self.lease.interruptible(),
        ):
            booted = {
                assignment.role: self._bring_up(running, assignment, board, disk)
                for assignment, board, disk in zip(assigned, boards, disks, strict=True)
            }
            self._run(experiment, params, booted)
        for leased in booted.values():
            leased.measure(self._assignment.idle_phase)

    def _experiment(self) -> tuple[Experiment[Any], Any]:
        name = self._assignment.experiment
        if (found := installed_experiments().get(name)) is None:
            raise LabError(f"The experiment '{name}' is not installed on {self._settings.host}.")
        try:
            return found(), found.params.model_validate(self._assignment.params)
        except ValidationError as error:
            refusal = BadInputError(problems_of(error, found.params), "The parameters")
            raise CheckFailedError(str(refusal)) from error

    def _descriptions(self) -> list[BoardDescription]:
        known = {board.name: board for board in load_inventory(self._settings.inventory).boards}
        if missing := [board.name for board in self._assignment.boards if board.name not in known]:
            raise LabError(f"{missing[0]} is not in {self._settings.inventory}.")
        return [known[board.name] for board in self._assignment.boards]

    def _disk(self, assigned: AssignedBoard, description: BoardDescription) -> BootDisk:
        with self.journal.step(f"Prepare the image for {assigned.name}") as show:
            disk = self._blobs.disk(assigned.image, description)
            show(f"{disk.size >> 20} MiB")
            return disk

    @contextmanager
    def _driving(self, descriptions: list[BoardDescription]) -> Iterator[list[Board]]:
        if not descriptions:
            yield []
            return
        self._spool.driving.touch()
        with open_boards(
            descriptions,
            coordinator=self._settings.coordinator,
            holder=holder_of(self._assignment.attempt_id),
            state_dir=self._settings.state_dir,
        ) as boards:
            yield boards
        # After a failure the mark stays, and the agent makes sure of the clean-up.
        self._spool.driving.unlink()

    def _bring_up(
        self, running: ExitStack, assigned: AssignedBoard, board: Board, disk: BootDisk
    ) -> LeasedBoard:
        console = running.enter_context(self.journal.output("console", assigned.name))
        running.enter_context(board.watch_console(console))
        on_board = isinstance(board.description.meter, SensorSettings)
        capture = None if on_board else self._capture(running, assigned, board)
        phase = capture.phase if capture else nullcontext
        deadline, timeouts = self.lease.deadline, board.description.timeouts
        with self.journal.step(f"Flash {assigned.name}") as show, phase("flash"):
            show(str(board.flash(disk, deadline.at_most(timeouts.flash_s), show)))
        with self.journal.step(f"Boot {assigned.name}") as show, phase("boot"):
            runner = running.enter_context(board.boot(disk, deadline.at_most(timeouts.boot_s)))
            show(f"Image {assigned.image.id[:12]} came up")
        if on_board:
            capture = self._capture(running, assigned, board, runner.read_clock())
        if capture:
            capture.aligner.board_readings.append(runner.read_clock())
            running.enter_context(reading_regularly(board.connect, capture.aligner))
        return LeasedBoard(
            description=board.description,
            prefix=f"{assigned.role}." if len(self._assignment.boards) > 1 else "",
            runner=runner,
            capture=capture,
            journal=self.journal,
            findings=self.findings,
            scratch=self._spool.scratch,
            deadline=deadline,
        )

    def _capture(
        self,
        running: ExitStack,
        assigned: AssignedBoard,
        board: Board,
        board_clock: ClockReading | None = None,
    ) -> Capture | None:
        if not (board.meter and assigned.trace_stream):
            return None
        path = self._spool.stream_path(assigned.trace_stream)
        stop = partial(self.lease.stop, Reason.METER_FAILED)
        return running.enter_context(Capture(board.meter, path, self.journal, stop, board_clock))

    def _run(
        self, experiment: Experiment[Any], params: Any, boards: dict[str, LeasedBoard]
    ) -> None:
        for board in boards.values():
            if board.capture:
                board.capture.begin_measuring()
        context = AttemptContext(
            boards,
            self._assignment.repeat,
            self._spool.scratch,
            self.journal,
            self.findings,
            self._blobs,
        )
        try:
            with blaming_the_experiment(self.journal, self.lease.deadline):
                experiment.run(context, params)
        except (CheckFailedError, InvalidMeasurementError):
            # A failed run's artifacts are often what explains it.
            try:
                self._collect(boards)
            except (CheckFailedError, LabError) as error:
                self.journal.log(f"Not every artifact was kept. {error}")
            raise
        self._collect(boards)

    def _collect(self, boards: dict[str, LeasedBoard]) -> None:
        with blaming_the_experiment(self.journal, self.lease.deadline):
            for board in boards.values():
                board.collect_artifacts()
