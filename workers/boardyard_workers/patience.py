# SPDX-License-Identifier: Apache-2.0
"""Rides out a backend that is restarting."""

import time
from collections.abc import Callable
from typing import TypeVar

from boardyard_lab.deadline import Deadline
from boardyard_schemas.client import LabUnreachableError

_T = TypeVar("_T")


def patiently(call: Callable[[], _T], seconds: float = 60) -> _T:
    """Repeats `call`, which must be safe to repeat, while the backend does not answer."""
    deadline = Deadline(seconds)
    while True:
        try:
            return call()
        except LabUnreachableError:
            if deadline.expired:
                raise
            time.sleep(0.25)
