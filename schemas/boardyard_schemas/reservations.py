# SPDX-License-Identifier: Apache-2.0
"""A person's timed lease on a board, from the queue to its end, and the board's console."""

from datetime import datetime
from typing import Annotated, Literal, Self

from pydantic import Field, StrictInt, model_validator

from boardyard_schemas.base import Model
from boardyard_schemas.names import Name
from boardyard_schemas.runs import Step

MAX_MINUTES = 8 * 60
MAX_KEYSTROKE_BYTES = 4096

Action = Literal["on", "off", "cycle", "flash"]
ReservationState = Literal["waiting", "starting", "active", "ended"]


class Duration(Model):
    minutes: Annotated[StrictInt, Field(ge=1, le=MAX_MINUTES)] = 30


class NewCommand(Model):
    action: Action
    image: Name | None = None
    """For `flash`, which also boots it: an image's id, or a name for the newest of that name."""

    @model_validator(mode="after")
    def _image_only_to_flash(self) -> Self:
        if (self.action == "flash") != (self.image is not None):
            raise ValueError("Give an image with 'flash', and with nothing else.")
        return self


class Reservation(Model):
    id: int
    board: str
    owner: str
    minutes: int
    state: ReservationState
    message: str | None
    """Why it waits, or how it ended."""
    created_at: datetime
    started_at: datetime | None
    ends_at: datetime | None
    """When its time is up, or when it did end."""
    powered: bool | None
    """Null if that is not known."""
    pending: Action | None
    """The command that is being carried out."""
    steps: tuple[Step, ...]
    """Its latest commands. One that failed has the cause as its detail."""


class Keyboard(Model):
    """A text frame on a console's WebSocket: whether this end may type."""

    state: Literal["yours", "elsewhere", "locked"]
    """`elsewhere`: another of your connections has it. Send the text `take` to move it here."""
    reason: str | None = None
    """Why it is locked."""
