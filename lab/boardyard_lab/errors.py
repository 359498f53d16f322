# SPDX-License-Identifier: Apache-2.0
"""Failures at a board, told apart by whose fault they are."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_log = logging.getLogger(__name__)


class LabError(Exception):
    """The lab's own fault, so another attempt may succeed."""


class PowerLostError(LabError):
    """The board went off without being switched off."""


class ImageError(LabError):
    """The image is corrupt, does not fit, does not boot, or is not the one that came up."""


class FirmwareError(ImageError):
    """The image's boot firmware does not do its job. That casts no doubt on the board."""


class WrongImageError(ImageError):
    """The image is for another kind of board. That casts no doubt on this one."""


class BuildError(LabError):
    """The firmware sources do not build. Trying again will not help."""


class BadRequestError(ValueError):
    """What was asked of a board makes no sense, which is the fault of whoever asked."""


def in_words(error: BaseException) -> str:
    """Someone else's exception and its cause, on one line. labgrid's keep their text in `msg`."""
    text = " ".join(str(getattr(error, "msg", None) or error).split()).rstrip(".")
    if isinstance(error, SyntaxError):
        text += f" on line {error.lineno}"
    words = f"{type(error).__name__}: {text}".removesuffix(": ")[:500]
    return f"{words} ({in_words(error.__cause__)})" if error.__cause__ else words


@contextmanager
def cleaning_up(clean_up: Callable[[], None]) -> Iterator[None]:
    """Like `finally`, except that a failed clean-up does not hide the failure before it."""
    try:
        yield
    except BaseException:
        try:
            clean_up()
        except LabError as error:
            _log.warning("Clean-up failed: %s", error)
        raise
    clean_up()
