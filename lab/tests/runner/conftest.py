# SPDX-License-Identifier: Apache-2.0
import subprocess

import pytest

from boardyard_lab.deadline import Deadline
from boardyard_lab.runner import Output, Runner
from boardyard_lab.runner.program import build_runner


@pytest.fixture(scope="session")
def runner_program():
    return build_runner(compiler="gcc")


@pytest.fixture(scope="session")
def runner_port(runner_program):
    with subprocess.Popen([runner_program, "--port", "0"], stdout=subprocess.PIPE) as process:
        yield int(process.stdout.readline().split()[-1])
        process.kill()


@pytest.fixture
def runner(runner_port):
    with Runner.connect("127.0.0.1", runner_port, Deadline(30)) as connected:
        yield connected


class Shell:
    """Runs commands through the runner, and keeps the events of the last."""

    def __init__(self, runner, cwd):
        self._runner = runner
        self.cwd = cwd
        self.events = []

    def __call__(self, command, *, env=None, timeout_s=30):
        self.events = []
        return self._runner.execute(
            command,
            cwd=str(self.cwd),
            env=env or {},
            deadline=Deadline(timeout_s),
            on_event=self.events.append,
        )

    def of(self, kind):
        return [event for event in self.events if isinstance(event, kind)]

    def output(self, stream="stdout"):
        return b"".join(event.data for event in self.of(Output) if event.stream == stream)


@pytest.fixture
def sh(runner, tmp_path):
    return Shell(runner, tmp_path / "not yet" / "there")
