# SPDX-License-Identifier: Apache-2.0
import subprocess
import time

from boardyard_lab.deadline import Deadline
from boardyard_lab.runner import Runner
from boardyard_lab.runner.program import build_runner
from boardyard_workers.attempts import alignment


def test_the_boards_clock_is_read_while_nothing_else_happens(monkeypatch, until):
    """The runner is on this host, so both clocks can be read here and the truth is known."""
    monkeypatch.setattr(alignment, "READING_EVERY_S", 0.02)
    aligner = alignment.Aligner("host", 0)
    command = [build_runner(compiler="gcc"), "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as runner:
        address = "127.0.0.1", int(runner.stdout.readline().split()[-1]), Deadline(30)
        try:
            with alignment.reading_regularly(lambda: Runner.connect(*address), aligner):
                until(lambda: aligner.board_readings)
                before_ns = time.monotonic_ns()
                board_ns = time.clock_gettime_ns(time.CLOCK_MONOTONIC_RAW)
                after_ns = time.monotonic_ns()
                until(lambda: aligner.board_readings[-1].clock_ns > board_ns)
        finally:
            runner.kill()
    time_ns, uncertainty_ns = aligner.fit().place("board", board_ns)
    assert before_ns - uncertainty_ns <= time_ns <= after_ns + uncertainty_ns
