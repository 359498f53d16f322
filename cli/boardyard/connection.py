# SPDX-License-Identifier: Apache-2.0
"""Finds the lab that a command should use, or starts a private one."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from typing import NoReturn

from boardyard.supervision.record import HomeInUseError, LabRecord, read_record
from boardyard.terminal import say
from boardyard_lab.errors import LabError
from boardyard_schemas.client import Client, LabUnreachableError, RefusedError
from boardyard_schemas.home import default_home
from boardyard_schemas.problems import BadInputError

PrivateLab = Callable[[], AbstractContextManager[LabRecord]]


def configured_lab() -> Client | None:
    """The lab that BOARDYARD_URL names, or else the one that `boardyard up` runs here."""
    if url := os.environ.get("BOARDYARD_URL"):
        token = os.environ.get("BOARDYARD_TOKEN", "")
        return lab_at(url, token, ("BOARDYARD_URL", "BOARDYARD_TOKEN"), "the environment")
    record = read_record(default_home())
    if record and record.ready and not record.private:
        return Client(record.url, record.token)
    return None


def lab_at(url: str, token: str, names: tuple[str, str], source: str | None = None) -> Client:
    """`names` are what the user calls the two."""
    wrong, token = "This is missing or wrong.", token.strip()
    if not url.startswith(("http://", "https://")):
        raise BadInputError.at(names[:1], wrong, "Start it with http:// or https://.", source)
    if not (token and token.isascii()):
        raise BadInputError.at(names[1:], wrong, "Set it to an API token from the console.", source)
    return Client(url, token)


def whole_lab() -> AbstractContextManager[LabRecord]:
    from boardyard.supervision.local_lab import local_lab

    return local_lab(private=True)


def api_only() -> AbstractContextManager[LabRecord]:
    from boardyard.supervision.reading_room import reading_room

    return reading_room(default_home())


@contextmanager
def connect(otherwise: PrivateLab) -> Iterator[Client]:
    """A private lab uses the same data folder, so its results are there for the next one."""
    with ExitStack() as stack:
        try:
            yield stack.enter_context(_find_or_start(stack, otherwise))
        except (LabUnreachableError, RefusedError) as error:
            raise LabError(str(error)) from error


def _find_or_start(stack: ExitStack, private_lab: PrivateLab) -> Client:
    told = False
    while not (client := configured_lab()):
        try:
            record = stack.enter_context(private_lab())
        except HomeInUseError:
            if not told:
                say(f"Waiting for another command that is using {default_home()}.")
            told = True
            time.sleep(0.5)
        else:
            return Client(record.url, record.token)
    return client


def no_lab() -> NoReturn:
    raise LabError("No lab is running. Start one with 'boardyard up', or set BOARDYARD_URL.")
