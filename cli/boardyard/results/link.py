# SPDX-License-Identifier: Apache-2.0
"""The way to a lab, which is open only while it is in use."""

import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from http import HTTPStatus

from boardyard_lab.errors import LabError
from boardyard_schemas.client import Client, LabUnreachableError, RefusedError
from boardyard_schemas.problems import BadInputError

PATIENCE_S = 1800
"""For an answer that takes work, such as a large report's bundle."""


class Link:
    """So an idle notebook never keeps a lab from starting on the data folder that it reads."""

    def __init__(self, connect: Callable[[], AbstractContextManager[Client]]) -> None:
        self._connect = connect
        self._held = threading.local()

    @contextmanager
    def open(self) -> Iterator[Client]:
        """Blocks within a block share its connection."""
        if client := getattr(self._held, "client", None):
            with _in_our_terms():
                yield client
            return
        with self._connect() as client, _in_our_terms():
            self._held.client = client
            try:
                yield client
            finally:
                self._held.client = None


@contextmanager
def _in_our_terms() -> Iterator[None]:
    try:
        yield
    except RefusedError as error:
        if error.status not in (HTTPStatus.NOT_FOUND, HTTPStatus.CONFLICT):
            raise LabError(str(error)) from error
        fault, _, fix = str(error).partition(". ")
        raise BadInputError.at((), f"{fault.rstrip('.')}.", fix or "Choose another.") from error
    except LabUnreachableError as error:
        raise LabError(str(error)) from error
