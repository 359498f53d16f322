# SPDX-License-Identifier: Apache-2.0
"""A booted board, as an experiment uses it."""

import posixpath
import re
import shlex
import socket
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, field, replace
from functools import partial
from numbers import Integral
from pathlib import Path
from typing import Self

from numpy.typing import ArrayLike

from boardyard_lab.bare_metal import BareMetalProgram
from boardyard_lab.clocks import ClockReading
from boardyard_lab.deadline import Deadline
from boardyard_lab.gpu_faults import Gpu
from boardyard_lab.hetero_faults import PeripheralCore
from boardyard_lab.inventory import BoardDescription
from boardyard_lab.media import Medium
from boardyard_lab.probe import Probe
from boardyard_lab.rig import Rig, Tampering
from boardyard_lab.runner import Artifact, Event, Mark, Metric, Output, Runner, Sample
from boardyard_lab.storing.protocol import Store
from boardyard_schemas.base import Origin
from boardyard_schemas.traces import MarkerKind
from boardyard_workers.attempts.alignment import Aligner, best_reading
from boardyard_workers.attempts.board_times import checked_times, latest_possible_ns
from boardyard_workers.attempts.capture import Capture, Stamp
from boardyard_workers.attempts.companions import Companions
from boardyard_workers.attempts.excursion import Excursion
from boardyard_workers.attempts.findings import Findings
from boardyard_workers.attempts.journal import Journal
from boardyard_workers.attempts.meter_reading import rail_name, read_power
from boardyard_workers.attempts.observations import Observation
from boardyard_workers.attempts.phase_figures import phase_figures
from boardyard_workers.experiments import (
    CheckFailedError,
    Completed,
    Interval,
    InvalidMeasurementError,
    Power,
    Tally,
)

MAX_FILE_BYTES = 4 << 30
_CONSOLE_S = 60
_KEPT_OUTPUT_BYTES = 1 << 20
_PHASE_NAME = re.compile("[A-Za-z][A-Za-z0-9_.-]{0,63}")  # as on the board


@dataclass
class LeasedBoard:
    description: BoardDescription
    prefix: str
    """Put before the names of its metrics and artifacts when the attempt has several boards."""
    runner: Runner
    connect: Callable[[], Runner]
    capture: Capture | None
    aligner: Aligner
    """The capture's, if there is one."""
    journal: Journal
    findings: Findings
    scratch: Path
    deadline: Deadline
    storage: Store
    folder: str
    """Where commands start, on the board."""
    rig: Rig
    excursion: Excursion | None = None
    """None if the board cannot do without Linux."""
    _artifacts: dict[str, None] = field(default_factory=dict)
    _marking: bool = True
    _restarted: bool = False
    """The board's clock has started anew, so its times no longer fit the trace."""

    def __post_init__(self) -> None:
        self._companions = Companions(self.description, self.prefix)

    @property
    def origin(self) -> Origin:
        return self.description.origin

    def execute(
        self, command: str, *, env: Mapping[str, str] | None = None, check: bool = True
    ) -> Completed:
        tails = {"stdout": bytearray(), "stderr": bytearray()}
        name = self.description.name
        with self.journal.output("stdout", name) as out, self.journal.output("stderr", name) as err:

            def on_event(event: Event) -> None:
                if isinstance(event, Output):
                    (out if event.stream == "stdout" else err)(event.data)
                    tails[event.stream] += event.data
                    del tails[event.stream][:-_KEPT_OUTPUT_BYTES]
                else:
                    self._take_report(event)

            status = self.runner.execute(
                command,
                cwd=self.folder,
                env=env or {},
                deadline=self.deadline,
                on_event=on_event,
            )
        if self.capture and self._marking and not self._restarted:
            self.aligner.board_readings.append(self.runner.read_clock())
        if check and status != 0:
            last_words = tails["stderr"][-1000:].decode(errors="replace").splitlines()[-5:]
            raise CheckFailedError(
                "\n".join([f"A command ended with status {status}.", *last_words])
            )
        return Completed(status, tails["stdout"].decode(errors="replace"))

    def attach(self, command: str) -> socket.socket:
        with self.connect() as runner:
            return runner.attach(command, cwd=self.folder)

    def put(self, source: Path, remote: str, *, executable: bool = False) -> None:
        self.runner.put(source, posixpath.join(self.folder, remote), executable=executable)

    def store(self, source: Path) -> str:
        with self.journal.step(f"Store {source.name} on {self.description.name}") as show:
            return self.storage.add(source, self.runner, self.deadline, show)

    def get(self, remote: str) -> Path:
        copy = Path(tempfile.mkdtemp(dir=self.scratch), posixpath.basename(remote) or "file")
        self.runner.get(posixpath.join(self.folder, remote), copy, limit_bytes=MAX_FILE_BYTES)
        return copy

    def run_bare_metal(self, program: BareMetalProgram) -> Completed:
        if self.excursion is None:
            raise CheckFailedError(
                f"{self.description.name} cannot leave Linux: not in a warm-up, "
                "nor if it is the lab host or is metered by its own sensors."
            )
        self.collect_artifacts()
        self._artifacts.clear()
        self.align_companions()
        self._restarted = True
        completed, self.runner = self.excursion.take(program, self.deadline)
        return completed

    def gpu(self) -> Gpu:
        return self.rig.gpu()

    def probe(self) -> Probe:
        return self.rig.probe()

    def peripheral_core(self) -> PeripheralCore:
        return self.rig.peripheral_core()

    def execute_on_console(self, command: str) -> Completed:
        printed, status = self.rig.run_on_console(command, self.deadline.at_most(_CONSOLE_S))
        return Completed(status, printed)

    def medium(self, name: str) -> Medium:
        return self.rig.medium(name)

    def tamper(self, address: int, flip: int, skip: int = 0) -> AbstractContextManager[Tampering]:
        return self.rig.tamper(address, flip, skip)

    @contextmanager
    def phase(self, name: str, operations: int | None = None) -> Iterator[Tally]:
        if not _PHASE_NAME.fullmatch(name):
            rule = "Use a letter, then up to 63 letters, digits, '_', '.' or '-'."
            raise CheckFailedError(f"{name!r:.80} cannot name a phase. {rule}")
        tally = Tally(operations)

        def count() -> int | None:
            given = tally.operations
            if given is not None and not (isinstance(given, Integral) and 0 < given < 10**15):
                rule = "Give a whole number from 1, of up to 15 digits."
                raise CheckFailedError(
                    f"The phase '{name}' cannot hold {given!r} operations. {rule}"
                )
            return None if given is None else int(given)

        with self.capture.phase(name, count) if self.capture and self._marking else nullcontext():
            yield tally

    def power(self, rail: str | None, start_ns: int, end_ns: int) -> Power:
        if self.capture is None:
            raise CheckFailedError(
                f"{self.description.name} has no meter, so its power cannot be read. "
                "Give the experiment's role BoardNeeds(meter=True)."
            )
        now = self._read_clock_carefully()
        latest_ns = latest_possible_ns(now)
        start_ns, end_ns = checked_times([start_ns, end_ns], "the power", latest_ns).tolist()
        if end_ns <= start_ns:
            raise CheckFailedError(f"There is no power from {start_ns} to {end_ns} ns: end later.")
        return read_power(self.capture, rail, start_ns, end_ns)

    def lane(self, name: str, intervals: Iterable[Interval]) -> None:
        self._companions.lanes.add(name, intervals, self._latest_ns())

    def observed(
        self,
        name: str,
        edges_ns: ArrayLike,
        watts: ArrayLike,
        origin: Origin,
        rail: str | None = None,
    ) -> None:
        rail = rail_name(self.capture.info.header if self.capture else None, rail)
        latest_ns = self._latest_ns()
        self._companions.add(Observation.checked(name, rail, origin, edges_ns, watts, latest_ns))

    @contextmanager
    def unrecorded(self, findings: Findings) -> Iterator[Self]:
        """On a connection of its own, whose end kills what was left running through it."""
        with self.connect() as runner:
            yield replace(
                self,
                runner=runner,
                findings=findings,
                excursion=None,
                _artifacts={},
                _marking=False,
            )

    def empty_working_folder(self) -> None:
        """Or an earlier run's files could pass for this one's."""
        self.runner.output(f"rm -rf {shlex.quote(self.folder)}", self.deadline)

    def collect_artifacts(self) -> None:
        """Fetches what commands have named as artifacts, as it is now."""
        for remote in self._artifacts:
            name = posixpath.normpath(remote).removeprefix(f"{self.folder}/").lstrip("/")
            self.findings.add_file(self.get(remote), self.prefix + name)

    def align_companions(self) -> None:
        """A poor last reading would tilt the final fit."""
        if self._companions and not self._restarted:
            self._read_clock_carefully()

    def store_companions(self) -> None:
        """Once the capture has ended."""
        if self._companions:
            capture = self.capture
            fit = (capture.final_fit if capture else None) or self.aligner.fit()
            markers = capture.experiments_markers if capture else []
            started_at = self.journal.started_at
            self._companions.store(self.findings, fit, markers, started_at, self.scratch)

    def measure(self, idle_phase: str | None) -> None:
        """Adds the phases' metrics, once the capture has ended."""
        capture = self.capture
        if capture is None:
            return
        limit_ns = capture.info.stall_limit_ns
        if limit_ns is not None and capture.longest_stall_ns > limit_ns:
            raise InvalidMeasurementError(
                f"The lab host stalled {self.description.name} for "
                f"{capture.longest_stall_ns / 1e6:.0f} ms, and the limit is {limit_ns / 1e6:g} ms. "
                "Run it again when the host is less busy."
            )
        figures = phase_figures(
            capture.path,
            after_ns=capture.labs_phases_until_ns,
            clock_origin=self.origin,
            idle_phase=idle_phase,
            log=partial(self.journal.log, board=self.description.name),
        )
        for name, figure in figures.items():
            self.findings.add_metric(self.prefix + name, figure.value, figure.unit, figure.origin)

    def _read_clock_carefully(self) -> ClockReading:
        self._require_first_clock()
        best = best_reading(self.runner, at_least=8, patience_s=2)
        self.aligner.board_readings.append(best)
        return best

    def _latest_ns(self) -> int:
        """Only a metered board's clock is read as a matter of course."""
        self._require_first_clock()
        if self.capture is None:
            self.aligner.board_readings.append(self.runner.read_clock())
        return latest_possible_ns(self.aligner.board_readings[-1])

    def _require_first_clock(self) -> None:
        if self._restarted:
            raise CheckFailedError(
                f"A bare-metal program has restarted the clock of {self.description.name}. "
                "Use its marks, lanes and power before that, or mark with `phase`."
            )

    def _take_report(self, report: Mark | Metric | Sample | Artifact) -> None:
        match report:
            case Mark(kind, name, board_ns, operations) if self.capture and self._marking:
                if board_ns > self._latest_ns():
                    raise CheckFailedError(
                        f"The mark '{name}' is stamped in the future. Read CLOCK_MONOTONIC_RAW."
                    )
                self.capture.mark(Stamp(MarkerKind(kind), name, "board", board_ns, operations))
            case Metric(name, value, unit):
                self.findings.add_metric(self.prefix + name, value, unit, self.origin)
            case Sample(name, value, unit):
                self.findings.add_samples(self.prefix + name, [value], unit, self.origin)
            case Artifact(path):
                self._artifacts[posixpath.normpath(path)] = None
