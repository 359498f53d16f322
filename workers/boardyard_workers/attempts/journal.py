# SPDX-License-Identifier: Apache-2.0
"""An attempt's clock, log and steps."""

import codecs
import re
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path

from boardyard_schemas.runs import LogLine, LogSource, Step

MAX_LOG_BYTES = 64 << 20
MAX_LINE_CHARACTERS = 4096

_LINE_END = re.compile(r"\r*\n")
_TERMINAL_CODES = re.compile(r"\x1b(\[[0-?]*[ -/]*[@-~]|[0-~])?|[\x00-\x08\x0b-\x1a\x1c-\x1f\x7f]")


class Journal:
    """Any thread may log. Time zero is shared with the attempt's traces."""

    def __init__(self, log_path: Path, on_step: Callable[[], None] = lambda: None) -> None:
        self.started_at = datetime.now(UTC)
        self.zero_ns = time.monotonic_ns()
        self.steps: tuple[Step, ...] = ()
        self.failure: OSError | None = None
        """Why the log is cut short. The threads that log could do nothing about it."""
        self._on_step = on_step
        self._file = log_path.open("wb", buffering=0)
        self._lock = threading.Lock()
        self._full = False

    def now_ns(self) -> int:
        return time.monotonic_ns() - self.zero_ns

    def log(self, text: str, source: LogSource = "lab", board: str | None = None) -> None:
        if self._full and source != "lab":
            return
        with self._lock:
            for line in text.splitlines() or [""]:
                printable = line.encode(errors="replace").decode()[:MAX_LINE_CHARACTERS]
                entry = LogLine(time_ns=self.now_ns(), source=source, board=board, text=printable)
                self._write(entry.model_dump_json(exclude_none=True).encode() + b"\n")
            filled = not self._full and self._file.tell() > MAX_LOG_BYTES
            self._full |= filled
        if filled:
            self.log(f"The log has reached {MAX_LOG_BYTES >> 20} MiB; further output is dropped.")

    @contextmanager
    def output(self, source: LogSource, board: str) -> Iterator[Callable[[bytes], None]]:
        """Yields a function that takes a program's bytes in any pieces, and logs whole lines."""
        decoder = codecs.getincrementaldecoder("utf-8")(errors="replace")
        pending = ""

        def log_line(line: str) -> None:
            text = _TERMINAL_CODES.sub("", line)
            for start in range(0, len(text) or 1, MAX_LINE_CHARACTERS):
                self.log(text[start : start + MAX_LINE_CHARACTERS], source, board)

        def take(data: bytes) -> None:
            nonlocal pending
            *lines, pending = _LINE_END.split(pending + decoder.decode(data))
            if len(pending) > MAX_LINE_CHARACTERS:
                lines, pending = [*lines, pending], ""
            for line in lines:
                log_line(line)

        try:
            yield take
        finally:
            if pending:
                log_line(pending)

    @contextmanager
    def step(self, name: str) -> Iterator[Callable[[str], None]]:
        """Yields a function that sets the step's detail."""
        position = len(self.steps)
        self.steps += (Step(name=name, state="running", started_at=self._now()),)
        self._on_step()
        self.log(name)

        def update(**fields: object) -> None:
            steps = list(self.steps)
            steps[position] = steps[position].model_copy(update=fields)
            self.steps = tuple(steps)
            self._on_step()

        try:
            yield lambda detail: update(detail=detail)
        except BaseException:
            update(state="failed", finished_at=self._now())
            raise
        update(state="done", finished_at=self._now())

    def close(self) -> None:
        self._file.close()

    def _write(self, line: bytes) -> None:
        try:
            while line and not self.failure:
                line = line[self._file.write(line) :]
        except OSError as error:
            self.failure = error

    def _now(self) -> datetime:
        return self.started_at + timedelta(microseconds=self.now_ns() // 1000)
