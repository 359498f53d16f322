# SPDX-License-Identifier: Apache-2.0
from boardyard_workers.experiments import Completed


class BoardShell:
    """A board that a firmware test has booted, as an experiment's Shell."""

    def __init__(self, booted, folder):
        self.booted, self.folder = booted, folder

    def execute(self, command):
        return Completed(0, self.booted.output(command))

    def attach(self, command):
        with self.booted.board.connect() as runner:
            return runner.attach(command, cwd="/tmp")

    def put(self, source, remote):
        self.booted.runner.put(source, f"/tmp/{remote}")

    def get(self, remote):
        self.booted.runner.get(f"/tmp/{remote}", self.folder / remote, limit_bytes=1 << 26)
        return self.folder / remote
