# SPDX-License-Identifier: Apache-2.0
"""What passes between the backend and the process that carries out an attempt."""

from typing import Annotated, Literal

from pydantic import Field

from boardyard_schemas.base import Model
from boardyard_schemas.campaigns.spec import Params
from boardyard_schemas.images import ImageContent
from boardyard_schemas.names import Id, Sha256, Title
from boardyard_schemas.results import Quantity
from boardyard_schemas.runs import RunState, Step

RUN_ATTEMPT_TASK = "boardyard.run_attempt"
SUMMARIZE_TASK = "boardyard.summarize"


def queue_of(host: str) -> str:
    return f"host.{host}"


def holder_of(attempt_id: int) -> str:
    """The name under which an attempt holds labgrid's lock."""
    return f"boardyard/attempt-{attempt_id}"


class Claim(Model):
    claimant: Title
    """Unique to the process, so that it may repeat a claim whose answer was lost."""
    software: dict[str, str]


class AssignedBoard(Model):
    role: str
    name: str
    image: ImageContent
    trace_stream: int | None


class Assignment(Model):
    attempt_id: int
    run_id: int
    experiment: str
    params: Params
    repeat: int
    boards: tuple[AssignedBoard, ...]
    log_stream: int
    timeout_s: float
    idle_phase: str | None
    lease_s: float
    """How long the lease outlives the last heartbeat."""


class Heartbeat(Model):
    steps: tuple[Step, ...]


class HeartbeatReply(Model):
    cancel: bool


class StreamPosition(Model):
    size: int
    """The bytes stored so far: where to go on from."""


class UploadedFile(Model):
    name: Title
    sha256: Sha256


class Outcome(Model):
    state: Literal[
        RunState.PASSED, RunState.FAILED, RunState.INVALID, RunState.ERROR, RunState.CANCELLED
    ]
    message: str | None = None
    retry: bool = False
    """Whether another attempt could cure this error."""
    steps: tuple[Step, ...] = ()
    metrics: dict[Annotated[str, Field(max_length=200)], Quantity] = {}
    files: tuple[UploadedFile, ...] = ()
    streams: dict[Id, Sha256] = {}
    """The hash of each finished stream, which the backend's copy must match."""
