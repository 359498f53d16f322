# SPDX-License-Identifier: Apache-2.0
"""Out of Linux for a bare-metal program, and back."""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass

from boardyard_lab.bare_metal import BareMetalProgram, ProgramError
from boardyard_lab.board import Board
from boardyard_lab.deadline import Deadline
from boardyard_lab.runner import Runner
from boardyard_workers.experiments import CheckFailedError, Completed


@dataclass(frozen=True)
class Excursion:
    board: Board
    running: ExitStack
    stop_reading_clock: Callable[[], None]

    def take(self, program: BareMetalProgram, deadline: Deadline) -> tuple[Completed, Runner]:
        """Returns how the program ended, and a connection to the boot after it."""
        self.stop_reading_clock()
        try:
            output, status = self.board.run_bare_metal(program, deadline)
        except ProgramError as error:
            raise CheckFailedError(str(error)) from error
        runner = self.running.enter_context(self.board.boot_again(deadline))
        return Completed(status, output), runner
