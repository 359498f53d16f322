# SPDX-License-Identifier: Apache-2.0
"""Processes that cannot outlive the daemon."""

import asyncio
import ctypes
import os
import signal
from asyncio.subprocess import Process
from collections.abc import Sequence
from functools import partial
from typing import Any

_PR_SET_PDEATHSIG = 1

_libc = ctypes.CDLL(None)


async def start_child(command: Sequence[str], **options: Any) -> Process:
    """The options are Popen's."""
    return await asyncio.create_subprocess_exec(
        *command, start_new_session=True, preexec_fn=partial(_die_with, os.getpid()), **options
    )


def _die_with(parent: int) -> None:
    _libc.prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    if os.getppid() != parent:
        os._exit(1)
