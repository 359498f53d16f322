# SPDX-License-Identifier: Apache-2.0
"""Brings a board to where an experiment can use it, with its meter running."""

from contextlib import ExitStack, nullcontext
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from boardyard_lab.board import Board
from boardyard_lab.clocks import ClockReading
from boardyard_lab.deadline import Deadline
from boardyard_lab.host.board import HostBoard
from boardyard_lab.host.facts import cpu_model
from boardyard_lab.images.disk import BootDisk
from boardyard_lab.meters.settings import SensorSettings
from boardyard_lab.rig import Rig
from boardyard_lab.runner import Runner
from boardyard_schemas.dispatch import AssignedBoard, Assignment
from boardyard_workers.attempts.alignment import Aligner, best_reading, reading_regularly
from boardyard_workers.attempts.booted_board import LeasedBoard
from boardyard_workers.attempts.capture import Capture
from boardyard_workers.attempts.excursion import Excursion
from boardyard_workers.attempts.findings import Findings
from boardyard_workers.attempts.journal import Journal
from boardyard_workers.leases.lease import Reason
from boardyard_workers.leases.tenancy import Tenancy


@dataclass
class BringUp:
    assignment: Assignment
    tenancy: Tenancy
    running: ExitStack
    """Takes what must be closed when the experiment is over."""
    journal: Journal
    findings: Findings
    scratch: Path
    deadline: Deadline

    def __call__(
        self, assigned: AssignedBoard, board: Board | HostBoard, disk: BootDisk | None
    ) -> LeasedBoard:
        """With no disk, the board is taken as the last attempt left it."""
        if isinstance(board, HostBoard):
            # The first start builds the runner, which is no part of the run's time.
            with self.journal.step(f"Start on {assigned.name}") as show, self.deadline.paused():
                runner = self.running.enter_context(board.start())
                show(cpu_model())
            return self._leased(assigned, board, runner, None)
        on_board = isinstance(board.description.meter, SensorSettings)
        capture = None if on_board else self._capture(assigned, board)
        runner = self._boot(assigned, board, disk, capture) if disk else self._rejoin(board)
        self.running.enter_context(runner)
        if on_board:
            capture = self._capture(assigned, board, runner.read_clock())
        reading = self.running.enter_context(ExitStack())
        if capture:
            capture.aligner.board_readings.append(best_reading(runner, at_least=1, patience_s=0.5))
            reading.enter_context(reading_regularly(board.connect, capture.aligner))
        leased = self._leased(assigned, board, runner, capture)
        if not on_board:
            leased.excursion = Excursion(board, self.running, reading.close)
        if self.assignment.start != "flash":
            leased.empty_working_folder()
        return leased

    def _leased(
        self,
        assigned: AssignedBoard,
        board: Board | HostBoard,
        runner: Runner,
        capture: Capture | None,
    ) -> LeasedBoard:
        return LeasedBoard(
            description=board.description,
            prefix=f"{assigned.role}." if len(self.assignment.boards) > 1 else "",
            runner=runner,
            connect=board.connect,
            capture=capture,
            aligner=capture.aligner if capture else Aligner("host", self.journal.zero_ns),
            journal=self.journal,
            findings=self.findings,
            scratch=self.scratch,
            deadline=self.deadline,
            storage=board.open_store(),
            folder=board.working_folder,
            rig=board.rig if isinstance(board, Board) else Rig(board.description.name),
        )

    def _boot(
        self, assigned: AssignedBoard, board: Board, disk: BootDisk, capture: Capture | None
    ) -> Runner:
        phase = capture.phase if capture else nullcontext
        timeouts = board.description.timeouts
        if self.assignment.start == "flash":
            with self.journal.step(f"Flash {assigned.name}") as show, phase("flash"):
                show(str(board.flash(disk, self.deadline.at_most(timeouts.flash_s), show)))
        with self.journal.step(f"Boot {assigned.name}") as show, phase("boot"):
            runner = board.boot(disk, self.deadline.at_most(timeouts.boot_s))
            show(f"Image {disk.image_id[:12]} came up")
            if self.assignment.may_be_followed:
                board.remember_boot(runner, self.deadline)
        return runner

    def _rejoin(self, board: Board) -> Runner:
        with self.journal.step(f"Go on with {board.description.name} as it runs"):
            return board.rejoin(self.deadline)

    def _capture(
        self, assigned: AssignedBoard, board: Board, board_clock: ClockReading | None = None
    ) -> Capture | None:
        if not (board.meter and assigned.trace_stream):
            return None
        path = self.tenancy.spool.stream_path(assigned.trace_stream)
        stop = partial(self.tenancy.lease.stop, Reason.METER_FAILED)
        capture = Capture(board.meter, path, self.journal, stop, board_clock)
        return self.running.enter_context(capture)
