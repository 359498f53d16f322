# SPDX-License-Identifier: Apache-2.0
"""A booted board, as an experiment uses it."""

import posixpath
import tempfile
from collections.abc import Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from pathlib import Path

from boardyard_lab.deadline import Deadline
from boardyard_lab.inventory import BoardDescription
from boardyard_lab.runner import Artifact, ClockReading, Event, Mark, Metric, Output, Runner
from boardyard_schemas.base import Origin
from boardyard_schemas.traces import MarkerKind
from boardyard_workers.attempts.capture import Capture
from boardyard_workers.attempts.findings import Findings
from boardyard_workers.attempts.journal import Journal
from boardyard_workers.experiments import CheckFailedError, Completed

WORKING_FOLDER = "/tmp/work"
MAX_FILE_BYTES = 4 << 30
_KEPT_OUTPUT_BYTES = 1 << 20


@dataclass
class LeasedBoard:
    description: BoardDescription
    prefix: str
    """Put before the names of its metrics and artifacts when the attempt has several boards."""
    runner: Runner
    capture: Capture | None
    journal: Journal
    findings: Findings
    scratch: Path
    deadline: Deadline
    _artifacts: dict[str, None] = field(default_factory=dict)

    @property
    def origin(self) -> Origin:
        return self.description.origin

    def execute(
        self, command: str, *, env: Mapping[str, str] | None = None, check: bool = True
    ) -> Completed:
        clock = self.runner.read_clock()
        tails = {"stdout": bytearray(), "stderr": bytearray()}
        name = self.description.name
        with self.journal.output("stdout", name) as out, self.journal.output("stderr", name) as err:

            def on_event(event: Event) -> None:
                if isinstance(event, Output):
                    (out if event.stream == "stdout" else err)(event.data)
                    tails[event.stream] += event.data
                    del tails[event.stream][:-_KEPT_OUTPUT_BYTES]
                else:
                    self._take_report(event, clock)

            status = self.runner.execute(
                command,
                cwd=WORKING_FOLDER,
                env=env or {},
                deadline=self.deadline,
                on_event=on_event,
            )
        if check and status != 0:
            last_words = tails["stderr"][-1000:].decode(errors="replace").splitlines()[-5:]
            raise CheckFailedError(
                "\n".join([f"A command ended with status {status}.", *last_words])
            )
        return Completed(status, tails["stdout"].decode(errors="replace"))

    def put(self, source: Path, remote: str, *, executable: bool = False) -> None:
        self.runner.put(source, posixpath.join(WORKING_FOLDER, remote), executable=executable)

    def get(self, remote: str) -> Path:
        copy = Path(tempfile.mkdtemp(dir=self.scratch), posixpath.basename(remote) or "file")
        self.runner.get(posixpath.join(WORKING_FOLDER, remote), copy, limit_bytes=MAX_FILE_BYTES)
        return copy

    def phase(self, name: str) -> AbstractContextManager[None]:
        return self.capture.phase(name) if self.capture else nullcontext()

    def collect_artifacts(self) -> None:
        """Fetches what commands have named as artifacts, as it is now."""
        for remote in self._artifacts:
            name = posixpath.normpath(remote).removeprefix(f"{WORKING_FOLDER}/").lstrip("/")
            self.findings.add_file(self.get(remote), self.prefix + name)

    def _take_report(self, report: Mark | Metric | Artifact, clock: ClockReading) -> None:
        match report:
            case Mark(kind, name, board_ns) if self.capture:
                host_ns = clock.host_ns + board_ns - clock.board_ns
                self.capture.mark(MarkerKind(kind), name, host_ns, clock.uncertainty_ns)
            case Metric(name, value, unit):
                self.findings.add_metric(self.prefix + name, value, unit, self.origin)
            case Artifact(path):
                self._artifacts[posixpath.normpath(path)] = None
