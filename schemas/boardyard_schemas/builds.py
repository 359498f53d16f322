# SPDX-License-Identifier: Apache-2.0
"""Images that lab hosts can build from their firmware sources, and the jobs that do so."""

from datetime import datetime
from typing import Literal

from boardyard_schemas.base import Model
from boardyard_schemas.images import NewImage
from boardyard_schemas.names import Id, Name, Sha256
from boardyard_schemas.runs import RunState

Standing = Literal["unbuilt", "stale", "current", "uploaded"]
"""What a recipe's name means now: no image, one of other or of these sources, or an upload."""


class Firmware(Model):
    """A lab host's firmware sources at one moment."""

    fingerprint: Sha256
    images: dict[Name, str]
    """What each is for."""


class FirmwareSurvey(Model):
    firmware: Firmware
    answers: Id | None = None
    """The question that the sources were read after, if there was one."""


class NewBuild(Model):
    image: Name


class Build(Model):
    id: int
    image: str
    host: str
    owner: str
    cause: str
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


class BuildReport(Model):
    state: Literal[RunState.PASSED, RunState.FAILED, RunState.ERROR, RunState.CANCELLED]
    message: str | None = None
    built: Built | None = None
