# SPDX-License-Identifier: Apache-2.0
"""Locks between processes. They are taken on folders, so they need no room on the disk."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path


def sharing(folder: Path) -> AbstractContextManager[None]:
    """Waits for whoever has the folder alone."""
    return _locked(folder, fcntl.LOCK_SH)


def having_alone(folder: Path) -> AbstractContextManager[None]:
    """Raises BlockingIOError if anyone else has it."""
    return _locked(folder, fcntl.LOCK_EX | fcntl.LOCK_NB)


@contextmanager
def _locked(folder: Path, how: int) -> Iterator[None]:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, how)
        yield
    finally:
        os.close(descriptor)
