# SPDX-License-Identifier: Apache-2.0
"""Tells the lab's faults from the experiment's. Only the lab's are worth another attempt."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager

from boardyard_lab.deadline import Deadline
from boardyard_lab.errors import (
    BadRequestError,
    FirmwareError,
    ImageError,
    LabError,
    WrongImageError,
)
from boardyard_lab.runner import BoardFileError
from boardyard_schemas.client import LabUnreachableError, RefusedError
from boardyard_schemas.dispatch import Outcome
from boardyard_schemas.runs import RunState
from boardyard_workers.attempts.journal import Journal
from boardyard_workers.experiments import CheckFailedError, InvalidMeasurementError
from boardyard_workers.leases.lease import Reason, Stopped

_LAB_FAULTS = (LabError, LabUnreachableError, RefusedError)


@contextmanager
def blaming_the_experiment(journal: Journal, deadline: Deadline) -> Iterator[None]:
    """Whatever goes wrong in the block fails the run, unless the lab is known to be the cause."""
    try:
        yield
    except (CheckFailedError, InvalidMeasurementError, *_LAB_FAULTS):
        raise
    except (BoardFileError, BadRequestError) as error:
        raise CheckFailedError(str(error)) from error
    except (Exception, SystemExit, Stopped) as error:
        stopped_for = error.reason if isinstance(error, Stopped) else None
        if stopped_for is Reason.TIMED_OUT or (
            isinstance(error, TimeoutError) and deadline.expired
        ):
            message = f"The experiment did not end within timeout_s, {deadline.seconds:g} s."
        elif stopped_for:
            raise
        else:
            journal.log(traceback.format_exc())
            message = f"The experiment raised {type(error).__name__}: {error}"
        raise CheckFailedError(message) from error


def outcome_of(
    error: Exception | Stopped, journal: Journal, deadline: Deadline, *, at_boards: bool
) -> Outcome:
    message = str(error).encode(errors="replace").decode()
    if isinstance(error, CheckFailedError):
        return Outcome(state=RunState.FAILED, message=message)
    if isinstance(error, InvalidMeasurementError):
        return Outcome(state=RunState.INVALID, message=message)
    if isinstance(error, Stopped) and error.reason is Reason.CANCELLED:
        return Outcome(state=RunState.CANCELLED)
    if not isinstance(error, (Stopped, *_LAB_FAULTS)):
        journal.log("".join(traceback.format_exception(error)))
        message = f"{type(error).__name__}: {message}"
    # A bad image stays bad, and a run that has used up its time gets no more.
    hopeless = isinstance(error, ImageError) or deadline.expired
    blameless = isinstance(error, FirmwareError | WrongImageError)
    suspect = at_boards and isinstance(error, LabError) and not blameless
    return Outcome(
        state=RunState.ERROR, message=message, retry=not hopeless, boards_suspect=suspect
    )
