# SPDX-License-Identifier: Apache-2.0
"""Keeps a lease alive, and stops its work when that may not go on."""

import multiprocessing
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from enum import Enum
from typing import Protocol

from boardyard_lab.deadline import Deadline
from boardyard_schemas.client import Client, LabUnreachableError, RefusedError
from boardyard_schemas.dispatch import Command, Grant, Heartbeat, HeartbeatReply
from boardyard_workers.pipes import Pipe

LONGEST_SILENCE_S = 5.0
_BEATS_A_LEASE = 6
_RETRY_S = 0.5
# The step that overruns can say more about why than we can, so it gets the first chance.
_OVERRUN_S = 2.0


class Reason(Enum):
    CANCELLED = "It was cancelled."
    TIMED_OUT = "The run did not end within its timeout_s."
    LEASE_LOST = "The worker lost its lease."
    METER_FAILED = "A meter failed."
    SHUTDOWN = "The worker was stopped."


class Stopped(BaseException):
    """Not an Exception, so that an experiment's `except` clauses do not swallow it."""

    def __init__(self, reason: Reason) -> None:
        super().__init__(reason.value)
        self.reason = reason


class Work(Protocol):
    @property
    def deadline(self) -> Deadline | None: ...

    def heartbeat(self) -> Heartbeat:
        """Called from another thread."""


class Lease:
    """Use it from the main thread. Once it has a reason to stop, it keeps it."""

    def __init__(self, client: Client, grant: Grant, bell: Pipe) -> None:
        """Whoever writes to `bell` has a heartbeat sent at once."""
        self.reason: Reason | None = None
        self.command: Command | None = None
        """The latest that a person has given."""
        self._client = client
        self._grant = grant
        self._bell = bell
        self._expiry = Deadline(grant.lease_s)
        self._work: Work | None = None
        self._interruptible = False
        signal.signal(signal.SIGTERM, self._on_signal)
        # Two threads, so that a heartbeat that hangs cannot keep the work from stopping.
        threading.Thread(target=self._beat, daemon=True).start()
        threading.Thread(target=self._watch, daemon=True).start()

    @contextmanager
    def doing(self, work: Work) -> Iterator[None]:
        self._work = work
        try:
            yield
        finally:
            self._work = None

    @contextmanager
    def interruptible(self) -> Iterator[None]:
        """Stopped is raised only inside this block, and once, so clean-up is never cut short."""
        self._interruptible = True
        try:
            if self.reason:
                self._on_signal()
            yield
        finally:
            self._interruptible = False

    def beat_soon(self) -> None:
        self._bell.write(b"!")

    def stop(self, reason: Reason) -> None:
        """Call it from any thread."""
        if self.reason is None:
            self.reason = reason
            signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGTERM)

    def _on_signal(self, *_: object) -> None:
        self.reason = self.reason or Reason.SHUTDOWN
        if self._interruptible:
            self._interruptible = False
            raise Stopped(self.reason)

    def _beat(self) -> None:
        path = f"/leases/{self._grant.lease_id}/heartbeat"
        wait_s = period_s = min(self._grant.lease_s / _BEATS_A_LEASE, LONGEST_SILENCE_S)
        heard = None
        while True:
            self._bell.read(wait_s)
            work, renewed = self._work, Deadline(self._grant.lease_s)
            whole = work.heartbeat() if work else Heartbeat()
            brief = whole.model_copy(update={"steps": None}) if whole == heard else whole
            try:
                reply = self._client.post(path, brief, HeartbeatReply)
            except LabUnreachableError:
                wait_s, heard = min(_RETRY_S, period_s), None
                continue
            except RefusedError:
                self.stop(Reason.LEASE_LOST)
                return
            wait_s, heard = period_s, whole
            self._expiry, self.command = renewed, reply.command
            if reply.cancel and work is self._work:
                self.stop(Reason.CANCELLED)
            time.sleep(0.1)

    def _watch(self) -> None:
        worker = multiprocessing.parent_process()
        while self.reason is None:
            time.sleep(0.2)
            deadline = work.deadline if (work := self._work) else None
            if deadline and deadline.overdue_s > _OVERRUN_S:
                self.stop(Reason.TIMED_OUT)
            elif self._expiry.expired:
                self.stop(Reason.LEASE_LOST)
            elif worker and not worker.is_alive():
                self.stop(Reason.SHUTDOWN)
