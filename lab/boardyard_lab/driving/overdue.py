# SPDX-License-Identifier: Apache-2.0
"""Ends waits that know no deadline: a user's strategy, and the programs that labgrid runs."""

import logging
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from subprocess import Popen

from labgrid.util.helper import processwrapper

from boardyard_lab.deadline import Deadline

# Code that keeps the deadline itself can say more about why, so it gets the first chance.
_GRACE_S = 1.5

# At any quieter level, labgrid prints its programs' output on our stdout.
logging.getLogger("Process").setLevel(logging.INFO)


class _Overdue(BaseException):
    """Not an Exception, so that a strategy's own retries do not swallow it."""


@contextmanager
def ending_at(deadline: Deadline) -> Iterator[None]:
    """Raises TimeoutError in the main thread. Programs that are cut short are killed."""
    programs: set[Popen[bytes]] = set()

    def note(_output: bytes, program: "Popen[bytes]") -> None:
        programs.add(program)

    processwrapper.register(note)
    try:
        with _alarm(min(deadline.remaining_s + _GRACE_S, threading.TIMEOUT_MAX)):
            yield
    except _Overdue:
        raise TimeoutError from None
    finally:
        processwrapper.unregister(note)
        for program in programs:
            program.kill()
            program.wait()


@contextmanager
def _alarm(seconds: float) -> Iterator[None]:
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    armed = True

    def interrupt(*_: object) -> None:
        if armed:
            raise _Overdue

    before = signal.signal(signal.SIGUSR1, interrupt)
    timer = threading.Timer(seconds, signal.pthread_kill, (threading.get_ident(), signal.SIGUSR1))
    timer.daemon = True
    timer.start()
    try:
        yield
    finally:
        armed = False
        timer.cancel()
        timer.join()
        signal.signal(signal.SIGUSR1, before)
