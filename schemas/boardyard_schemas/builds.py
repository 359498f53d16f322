# SPDX-License-Identifier: Apache-2.0
"""Images that lab hosts can build from their firmware sources, and the jobs that do so."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field

from boardyard_schemas.base import Model
from boardyard_schemas.images import IncludedRecording, NewImage
from boardyard_schemas.names import Id, Name, Sha256
from boardyard_schemas.runs import RunState

MAX_RECORDINGS = 1000

Standing = Literal["unbuilt", "stale", "current", "uploaded"]
"""What a recipe's name means now: no image, one of other or of these sources, or an upload."""


class Firmware(Model):
    """A lab host's firmware sources at one moment."""

    fingerprint: Sha256
    images: dict[Name, str]
    """What each is for."""
    taking_recordings: tuple[Name, ...] = ()


class FirmwareSurvey(Model):
    firmware: Firmware
    answers: Id | None = None
    """The question that the sources were read after, if there was one."""


class NewBuild(Model):
    image: Name
    recordings: Annotated[tuple[Id, ...], Field(max_length=MAX_RECORDINGS)] = ()
    """To build in. Of several with one name, the newest is taken."""
    recordings_of: Id | None = None
    """A campaign, to add all but the logs among the recordings of its passed runs."""

    @property
    def has_recordings(self) -> bool:
        return bool(self.recordings or self.recordings_of)


class Build(Model):
    id: int
    image: str
    host: str
    owner: str
    cause: str
    recordings: tuple[IncludedRecording, ...]
    state: RunState
    """It has `failed` if the sources do not build, and is in `error` if the lab is at fault."""
    step: str | None
    """What it is doing now, or why it has not started."""
    message: str | None
    """Why it did not pass. What follows the first line is quoted output."""
    image_id: str | None
    log_id: int | None
    created_at: datetime
    started_at: datetime | None
    finished_at: datetime | None

    @property
    def shortfall(self) -> str | None:
        """Why it gave no image."""
        if not self.state.ended or self.state is RunState.PASSED:
            return None
        return f"The image {self.image} was not built (build {self.id}). {self.message}"


class Recipe(Model):
    """An image that a lab host can build."""

    name: str
    summary: str
    takes_recordings: bool
    host: str
    online: bool
    standing: Standing
    image_id: str | None
    """Of the newest image of this name."""
    build: Build | None
    """The latest."""


class Built(Model):
    image: NewImage
    fingerprint: Sha256
    signing_key: Annotated[str, Field(pattern="^[0-9a-f]{64}$")] | None = None
    """The public key, if it went into the image."""


class BuildReport(Model):
    state: Literal[RunState.PASSED, RunState.FAILED, RunState.ERROR, RunState.CANCELLED]
    message: str | None = None
    built: Built | None = None
