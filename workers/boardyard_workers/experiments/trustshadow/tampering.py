# SPDX-License-Identifier: Apache-2.0
"""What a hostile proxy does to a program, and the check that must end the program for it."""

import re
from dataclasses import dataclass

from boardyard_workers.experiments import InvalidMeasurementError
from boardyard_workers.experiments.trustshadow.shield import FAILED_STATUS, Shield

CHECKS = {
    "code-page": "public-page",
    "private-page": "private-page",
    "private-page-rollback": "private-page",
    "file": "protected-file",
    "file-rollback": "protected-file-version",
    "mapping": "mapping",
    "break": "break",
    "read": "read-length",
    "descriptor": "descriptor",
    "signal-handler": "signal-handler",
}


@dataclass(frozen=True)
class Ending:
    status: int
    said: str

    @property
    def check(self) -> str | None:
        found = re.search(r"check failed: (\S+)", self.said)
        return found[1] if found and self.status == FAILED_STATUS else None

    @property
    def is_clean(self) -> bool:
        return (self.status, self.said) == (0, "intact\n")


class Victims:
    def __init__(self, shield: Shield) -> None:
        self._board = shield.board
        self._folder = folder = self._board.execute("mktemp -d").stdout.strip()
        self._launcher = shield.launcher(
            "encrypted", ["shadow-victim"], protected=[folder], proxy="trustshadow-hostile"
        )

    def run(self, kind: str, seed: int) -> Ending:
        """With the kind "none", the same proxy does no wrong."""
        place = f"{self._folder}/{kind}-{seed}"
        command = f"mkdir -p {place}/secrets && cd {place} && {self._launcher} shadow-victim 2>&1"
        done = self._board.execute(command, env={"TAMPER": f"{kind} {seed}"}, check=False)
        if kind in CHECKS and "tampered" not in done.stdout:
            raise InvalidMeasurementError(f"The proxy found no chance for {kind}: {done.stdout}")
        return Ending(done.status, done.stdout)
