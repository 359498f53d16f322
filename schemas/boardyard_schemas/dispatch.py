# SPDX-License-Identifier: Apache-2.0
"""What passes between the backend and the process that holds a lease."""

from typing import Annotated, Literal

from pydantic import Field

from boardyard_schemas.base import Model, Origin
from boardyard_schemas.campaigns.spec import Params
from boardyard_schemas.images import ImageContent, IncludedRecording
from boardyard_schemas.names import Id, Sha256, Title
from boardyard_schemas.reservations import Action
from boardyard_schemas.results import Quantity
from boardyard_schemas.runs import Boot, RunState, Step
from boardyard_schemas.traces.companions import CompanionKind

HOLD_LEASE_TASK = "boardyard.hold_lease"
SUMMARIZE_TASK = "boardyard.summarize"
SURVEY_FIRMWARE_TASK = "boardyard.survey_firmware"
MAX_SAMPLES = 1_000_000
"""Of one run, over all names."""
MAX_SAMPLED_NAMES = 100

Start = Literal["flash", "boot", "running"]
"""Where an attempt begins: by flashing its boards, by rebooting them, or on them as they run."""


def queue_of(host: str) -> str:
    return f"host.{host}"


def holder_of(lease_id: int) -> str:
    """The name under which a lease holds labgrid's lock."""
    return f"boardyard/lease-{lease_id}"


class Claim(Model):
    claimant: Title
    """Unique to the process, so that it may repeat a claim whose answer was lost."""
    software: dict[str, str]


class AssignedBoard(Model):
    role: str
    name: str
    image: ImageContent | None
    """Null for a lab host's own CPU."""
    trace_stream: int | None


class Assignment(Model):
    """One attempt at a run."""

    purpose: Literal["runs"] = "runs"
    attempt_id: int
    run_id: int
    experiment: str
    params: Params
    repeat: int
    boards: tuple[AssignedBoard, ...]
    log_stream: int
    timeout_s: float
    idle_phase: str | None
    start: Start
    may_be_followed: bool
    """If so and it passes, its boards stay on while the process asks for the next attempt."""
    warm_ups: int
    cool_down_s: float
    cool_down_until: str | None


class ReservationTask(Model):
    purpose: Literal["person"] = "person"
    trace_stream: int | None


class CheckTask(Model):
    purpose: Literal["check"] = "check"
    image: ImageContent


class BuildTask(Model):
    purpose: Literal["build"] = "build"
    image: str
    recordings: tuple[IncludedRecording, ...] = ()
    log_stream: int


Task = Assignment | ReservationTask | CheckTask | BuildTask


class Grant(Model):
    lease_id: int
    lease_s: float
    """How long the lease outlives the last heartbeat."""
    consoles: dict[str, int]
    """Each of its boards, with the stream that takes what the board prints."""
    task: Annotated[Task, Field(discriminator="purpose")]


class Command(Model):
    """What a person asks of their board. A reservation's are numbered from 1."""

    number: int
    action: Action
    image: ImageContent | None = None


class Heartbeat(Model):
    steps: tuple[Step, ...] | None = None
    """Null if they are as last reported."""
    attempt_id: Id | None = None
    """Whose steps they are, under a lease for runs."""
    commands_done: Annotated[int, Field(ge=0, lt=2**31)] = 0
    powered: bool | None = None


class HeartbeatReply(Model):
    cancel: bool = False
    command: Command | None = None


class NextQuestion(Model):
    after: Id
    """The attempt that has just passed."""


class NextAnswer(Model):
    assignment: Assignment | None
    """A run that may share the boards' flash or boot; null if they should be given up."""


class LeaseEnd(Model):
    message: str | None = None
    """Why, if its work is unfinished."""


class StreamPosition(Model):
    size: int
    """The bytes stored so far: where to go on from."""


class UploadedFile(Model):
    name: Title
    sha256: Sha256


class UploadedCompanion(UploadedFile):
    """A file on the clock of a board's trace."""

    kind: CompanionKind
    board: str


class UploadedSamples(Model):
    """The single values behind the metric of the same name."""

    name: Annotated[str, Field(max_length=200)]
    unit: str
    origin: Origin
    count: Annotated[int, Field(ge=1, le=MAX_SAMPLES)]
    sha256: Sha256
    """A blob of `count` finite, little-endian float64 values, in the order they were reported."""


class Outcome(Model):
    state: Literal[
        RunState.PASSED, RunState.FAILED, RunState.INVALID, RunState.ERROR, RunState.CANCELLED
    ]
    message: str | None = None
    retry: bool = False
    """Whether another attempt could cure this error."""
    boards_suspect: bool = False
    """Whether this error arose at the boards, rather than on the way to them."""
    boot: Boot | None = None
    steps: tuple[Step, ...] = ()
    metrics: dict[Annotated[str, Field(max_length=200)], Quantity] = {}
    samples: Annotated[tuple[UploadedSamples, ...], Field(max_length=MAX_SAMPLED_NAMES)] = ()
    files: tuple[UploadedFile, ...] = ()
    recordings: tuple[UploadedFile, ...] = ()
    companions: tuple[UploadedCompanion, ...] = ()
    streams: dict[Id, Sha256] = {}
    """The hash of each finished stream, which the backend's copy must match."""
