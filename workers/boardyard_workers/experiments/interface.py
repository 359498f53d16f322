# SPDX-License-Identifier: Apache-2.0
"""What an experiment provides, and what it is given."""

import inspect
import socket
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Generic, NamedTuple, Protocol, TypeVar

from numpy.typing import ArrayLike
from pydantic import BaseModel

from boardyard_lab.bare_metal import BareMetalProgram
from boardyard_lab.gpu_faults import Gpu
from boardyard_lab.hetero_faults import PeripheralCore
from boardyard_lab.media import Medium
from boardyard_lab.probe import Probe
from boardyard_lab.rig import Tampering
from boardyard_schemas.base import Origin
from boardyard_schemas.campaigns.status import CampaignResults
from boardyard_schemas.experiments import BoardNeeds, ExperimentInfo, MetricInfo
from boardyard_schemas.results import VIEW_SUFFIX, RunView, Summary
from boardyard_workers.experiments.defaults.cell_means import cell_means
from boardyard_workers.experiments.defaults.exhibits import default_exhibits
from boardyard_workers.experiments.power import Power

_Params = TypeVar("_Params", bound=BaseModel)

Show = Callable[[str], None]
"""Replaces the text that the run's page shows beside a step."""


class CheckFailedError(Exception):
    """The experiment's own check did not hold. The run ends `failed`."""


class InvalidMeasurementError(Exception):
    """The measurement is unusable. The run ends `invalid`."""


@dataclass(frozen=True)
class Completed:
    status: int
    stdout: str
    """The last mebibyte of it."""


@dataclass
class Tally:
    operations: int | None
    """How many operations a phase held. It may be set until the phase ends."""


class Interval(NamedTuple):
    """A stretch of a lane, such as a task's turn on a core. Equal labels get one colour."""

    start_ns: int
    end_ns: int
    label: str


class BootedBoard(Protocol):
    """A board that runs the campaign's image. Relative paths start from its working folder.

    Times are nanoseconds of the board's CLOCK_MONOTONIC_RAW, as those of its marks are.
    """

    @property
    def origin(self) -> Origin:
        """The origin of numbers that programs on this board produce."""

    def execute(
        self, command: str, *, env: Mapping[str, str] | None = None, check: bool = True
    ) -> Completed:
        """Runs a shell command. Its output, marks, metrics and artifacts become the run's.

        With `check`, a status other than 0 fails the run.
        """

    def attach(self, command: str) -> socket.socket:
        """Starts a shell command whose standard input and output are this socket, which you close.

        The socket ends with the command, which is killed 10 s after you stop sending. Nothing
        else of it is kept, so send its errors and its status to files.
        """

    def put(self, source: Path, remote: str, *, executable: bool = False) -> None: ...

    def store(self, source: Path) -> str:
        """Puts a large file on the board's own disk, and returns its absolute path there.

        It is only for reading, with O_DIRECT if need be, and is not sent while the board has it.
        """

    def get(self, remote: str) -> Path:
        """Copies a file from the board, and returns where it now is."""

    def run_bare_metal(self, program: BareMetalProgram) -> Completed:
        """Restarts the board to run it from U-Boot, and then boots the image afresh.

        The working folder is lost, and the board's own times can no longer be used.
        """

    def gpu(self) -> Gpu:
        """A virtual board's GPU, to count its work and give it faults from outside the board."""

    def probe(self) -> Probe:
        """A virtual `virt` board's instructions, and a search of its memory and disk."""

    def peripheral_core(self) -> PeripheralCore:
        """A hetero board's M3, to count its turns and give it faults from outside the board."""

    def execute_on_console(self, command: str) -> Completed:
        """Types one line into the shell on the serial console, which has a minute to answer."""

    def medium(self, name: str) -> Medium:
        """A virtual board's card, "sd", or its stick, "usb", as seen from outside the board."""

    def tamper(self, address: int, flip: int, skip: int = 0) -> AbstractContextManager[Tampering]:
        """On a virtual Pi, inverts the bits `flip` in 32-bit reads of a physical register.

        It starts after `skip` reads, and ends with the block, or at the first write to the
        register after a read that it has changed.
        """

    def phase(self, name: str, operations: int | None = None) -> AbstractContextManager[Tally]:
        """Marks the block as a phase of the board's trace, by the lab host's clock."""

    def power(self, rail: str | None, start_ns: int, end_ns: int) -> Power:
        """The lab meter's samples that cover a past stretch of the run, once they have arrived.

        With no rail, the whole board's. A missing reading makes the run invalid.
        """

    def lane(self, name: str, intervals: Iterable[Interval]) -> None:
        """Adds intervals, in any order, to a lane under the board's trace. They may overlap."""

    def observed(
        self,
        name: str,
        edges_ns: ArrayLike,
        watts: ArrayLike,
        origin: Origin,
        rail: str | None = None,
    ) -> None:
        """Keeps power as software saw it, to be shown beside a rail's or the whole board's.

        Sample i is the mean from edge i to edge i + 1, or NaN if missing. It enters no metric.
        """


class Preparing(Protocol):
    """What an experiment may do on the lab host, before it has boards."""

    @property
    def scratch(self) -> Path:
        """A folder on the lab host that lasts as long as the run."""

    def step(self, name: str) -> AbstractContextManager[Show]:
        """Shows the block, with its time, on the run's page. It yields a way to show progress."""

    def log(self, text: str) -> None: ...

    def fetch(self, file: str) -> Path:
        """A local copy of an `InputFile` parameter, under its own name."""

    def signing_key(self) -> bytes:
        """The 32 bytes of the lab's public key, by which a replayer checks signed recordings."""

    def sign_manifest(self, unsigned: bytes) -> bytes:
        """Returns a TrustShadow manifest with the lab's signature."""


class RunContext(Preparing, Protocol):
    @property
    def boards(self) -> Mapping[str, BootedBoard]:
        """By role."""

    @property
    def repeat(self) -> int:
        """Counted from 1."""

    def metric(self, name: str, value: float, unit: str, origin: Origin) -> None: ...

    def samples(self, name: str, values: Iterable[float], unit: str, origin: Origin) -> None:
        """Adds to the values kept under `name`. Their mean and percentiles become metrics."""

    def keep(self, path: Path, name: str | None = None) -> None:
        """Stores a file as an artifact of the run."""

    def keep_recording(self, path: Path, name: str | None = None, *, sign: bool = False) -> Path:
        """Stores a .rec file as a recording of the run, and returns a copy of what was stored.

        With `sign`, the lab signs it first, and one that is not sound fails the run.
        """


def keep_view(context: RunContext, name: str, view: RunView) -> None:
    """The run's page shows it."""
    path = context.scratch / f"{name}{VIEW_SUFFIX}"
    path.write_text(view.model_dump_json(), encoding="utf-8")
    context.keep(path)


class Experiment(ABC, Generic[_Params]):
    """Subclass it, and name the subclass in the entry-point group `boardyard.experiments`.

    The subclass's docstring describes it in the console.
    """

    params: type[_Params]
    roles: ClassVar[Mapping[str, BoardNeeds]] = {"main": BoardNeeds()}
    """The boards that a run leases, all or none. Empty for work on the lab host alone."""
    metrics: ClassVar[Mapping[str, MetricInfo]] = {}

    def prepare(self, context: Preparing, params: _Params) -> None:
        """Slow work on the lab host, which it should cache. The same instance then gets `run`.

        It is called in every attempt, before any board is touched, and outside `timeout_s`.
        """

    @abstractmethod
    def run(self, context: RunContext, params: _Params) -> None:
        """Carries out one run. The boards are flashed, booted and being metered."""

    def summarize(self, results: CampaignResults) -> Summary:
        """By default, each metric's mean in each cell.

        A summary that is given no `exhibits` gets some that suit the campaign.
        """
        return Summary(figures=cell_means(results))

    @classmethod
    def describe(cls, name: str) -> ExperimentInfo:
        return ExperimentInfo(
            name=name,
            description=inspect.cleandoc(cls.__doc__ or ""),
            params_schema=cls.params.model_json_schema(),
            roles=dict(cls.roles),
            metrics=dict(cls.metrics),
        )


def summary_of(experiment: Experiment[Any], results: CampaignResults) -> Summary:
    """Checked afresh, since a copy with changes is not."""
    summary = experiment.summarize(results)
    fields = summary.model_dump()
    if "exhibits" not in summary.model_fields_set:
        fields["exhibits"] = default_exhibits(results, experiment.metrics)
    return Summary.model_validate(fields)
