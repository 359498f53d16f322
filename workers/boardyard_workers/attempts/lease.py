# SPDX-License-Identifier: Apache-2.0
"""Keeps an attempt's lease alive, and stops the attempt when it may not go on."""

import multiprocessing
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from enum import Enum

from boardyard_lab.deadline import Deadline
from boardyard_schemas.client import Client, LabUnreachableError, RefusedError
from boardyard_schemas.dispatch import Assignment, Heartbeat, HeartbeatReply
from boardyard_workers.attempts.journal import Journal

HEARTBEAT_S = 1.0
# The step that overruns can say more about why than we can, so it gets the first chance.
_OVERRUN_S = 2.0


class Reason(Enum):
    CANCELLED = "The run was cancelled."
    TIMED_OUT = "The run did not end within its timeout_s."
    LEASE_LOST = "The worker lost its lease."
    METER_FAILED = "A meter failed."
    SHUTDOWN = "The worker was stopped."


class Stopped(BaseException):
    """Not an Exception, so that an experiment's `except` clauses do not swallow it."""

    def __init__(self, reason: Reason) -> None:
        super().__init__(reason.value)
        self.reason = reason


class Lease:
    """Use it from the main thread."""

    def __init__(self, client: Client, assignment: Assignment, journal: Journal) -> None:
        self.deadline = Deadline(assignment.timeout_s)
        self._client = client
        self._assignment = assignment
        self._journal = journal
        self._expiry = Deadline(assignment.lease_s)
        self._reason: Reason | None = None
        self._interruptible = False
        signal.signal(signal.SIGTERM, self._on_signal)
        # Two threads, so that a heartbeat that hangs cannot keep the attempt from stopping.
        threading.Thread(target=self._beat, daemon=True).start()
        threading.Thread(target=self._watch, daemon=True).start()

    @contextmanager
    def interruptible(self) -> Iterator[None]:
        """Stopped is raised only inside this block, and once, so clean-up is never cut short."""
        self._interruptible = True
        try:
            if self._reason:
                self._on_signal()
            yield
        finally:
            self._interruptible = False

    def _on_signal(self, *_: object) -> None:
        self._reason = self._reason or Reason.SHUTDOWN
        if self._interruptible:
            self._interruptible = False
            raise Stopped(self._reason)

    def stop(self, reason: Reason) -> None:
        """Call it from any thread."""
        if self._reason is None:
            self._reason = reason
            signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGTERM)

    def _beat(self) -> None:
        path = f"/attempts/{self._assignment.attempt_id}/heartbeat"
        while True:
            self._journal.steps_changed.wait(HEARTBEAT_S)
            self._journal.steps_changed.clear()
            renewed = Deadline(self._assignment.lease_s)
            try:
                reply = self._client.post(
                    path, Heartbeat(steps=self._journal.steps), HeartbeatReply
                )
            except LabUnreachableError:
                continue
            except RefusedError:
                self.stop(Reason.LEASE_LOST)
                return
            self._expiry = renewed
            if reply.cancel:
                self.stop(Reason.CANCELLED)
            time.sleep(0.1)

    def _watch(self) -> None:
        overrun = Deadline(self.deadline.remaining_s + _OVERRUN_S)
        worker = multiprocessing.parent_process()
        while self._reason is None:
            time.sleep(0.2)
            if overrun.expired:
                self.stop(Reason.TIMED_OUT)
            elif self._expiry.expired:
                self.stop(Reason.LEASE_LOST)
            elif worker and not worker.is_alive():
                self.stop(Reason.SHUTDOWN)
