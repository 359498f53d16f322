# SPDX-License-Identifier: Apache-2.0
"""Does what a page says, block by block, as its reader would in one terminal."""

import os
import re
import signal
import subprocess
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from e2e.manual.pages import Block, Page

PATIENCE_S = 240
TRIES_WHEN_INVALID = 3
_KEEP_VARIABLES = """set -a; trap 'env -0 > "$0"' EXIT\n"""


def is_run(block: Block) -> bool:
    is_program = block.language in ("sh", "python")
    return is_program and not block.marks.keys() & {"not run", "file", "copy of"}


def shows(expected: str, printed: str) -> bool:
    """Each line must have been printed, in order. `...` is any text, and spacing is free."""
    lines = (" ".join(line.split()) for line in printed.splitlines())
    for wanted in filter(str.strip, expected.splitlines()):
        pattern = ".*".join(map(re.escape, " ".join(wanted.split()).split("...")))
        if not any(re.fullmatch(pattern, line) for line in lines):
            return False
    return True


class Reader:
    """A shell block's variables, functions and folder last until the page ends."""

    def __init__(self, folder: Path, environment: Mapping[str, str]) -> None:
        self._environment = {**environment, "PWD": str(folder)}

    def follow(self, page: Page) -> None:
        for block in page.blocks():
            if name := block.marks.get("file"):
                Path(self._environment["PWD"], name).write_text(block.text)
            elif is_run(block):
                self._check(block)

    def _check(self, block: Block) -> None:
        wanted = int(block.marks.get("exit", 0))
        for _ in range(TRIES_WHEN_INVALID):
            status, printed = self._run(block)
            # A host that stalls a board spoils the measurement, through no fault of the page.
            if status == wanted or not ("boardyard run" in block.text and "invalid" in printed):
                break
        story = f"{block.place}:\n{block.text}\nprinted:\n{printed}"
        if status != wanted:
            raise AssertionError(f"The exit status is {status}, not {wanted}, at {story}")
        if not shows(block.output, printed):
            raise AssertionError(f"The page shows other output at {story}")

    def _run(self, block: Block) -> tuple[int, str]:
        with TemporaryDirectory() as folder:
            variables, log = Path(folder, "variables"), Path(folder, "log")
            shell = ["bash", "-e", "-o", "pipefail", "-c", _KEEP_VARIABLES + block.text]
            command = ["python", "-c", block.text] if block.language == "python" else shell
            status = self._call([*command, str(variables)], log)
            if variables.exists():
                pairs = (pair.split("=", 1) for pair in variables.read_text().split("\0") if pair)
                self._environment = dict(pairs)
            return status, log.read_text()

    def _call(self, command: list[str], log: Path) -> int:
        with (
            log.open("w") as output,
            subprocess.Popen(
                command,
                cwd=self._environment["PWD"],
                env=self._environment,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            ) as process,
        ):
            try:
                with suppress(subprocess.TimeoutExpired):
                    process.wait(PATIENCE_S)
            finally:
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
            return process.wait()
