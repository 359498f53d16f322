# SPDX-License-Identifier: Apache-2.0
"""A build under a lease: its live log, its end on a cancel, and the upload of its image."""

import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from functools import partial

from pydantic import ValidationError

from boardyard_schemas.builds import BuildReport
from boardyard_schemas.client import RefusedError
from boardyard_schemas.dispatch import BuildTask, Heartbeat
from boardyard_schemas.recordings.listings import SigningKey
from boardyard_schemas.runs import RunState, Step
from boardyard_workers.attempts.journal import Journal
from boardyard_workers.builds import builder
from boardyard_workers.builds.builder import Event, Order
from boardyard_workers.builds.survey import Surveyor
from boardyard_workers.host_disk import blame_full_disk
from boardyard_workers.leases.lease import Reason, Stopped
from boardyard_workers.leases.tenancy import Tenancy
from boardyard_workers.patience import patiently

_TIDYING_S = 10


@contextmanager
def _in_a_file(order: Order) -> Iterator[str]:
    with tempfile.NamedTemporaryFile(prefix="boardyard-", suffix=".json") as file:
        file.write(order.model_dump_json().encode())
        file.flush()
        yield file.name


class BuildJob:
    deadline = None

    def __init__(self, tenancy: Tenancy, task: BuildTask) -> None:
        self._tenancy = tenancy
        self._task = task
        self._journal = Journal(tenancy.spool.stream_path(task.log_stream))
        self._step: Step | None = None

    def heartbeat(self) -> Heartbeat:
        return Heartbeat(steps=(self._step,) if self._step else ())

    def carry_out(self) -> None:
        tenancy = self._tenancy
        with closing(self._journal), tenancy.lease.doing(self):
            self._begin(f"Reading the sources of {self._task.image}")
            try:
                report = self._build()
            except Stopped as stop:
                state = RunState.CANCELLED if stop.reason is Reason.CANCELLED else RunState.ERROR
                report = BuildReport.model_validate({"state": state, "message": str(stop)})
            if report.state is not RunState.PASSED and (full := blame_full_disk(tenancy.settings)):
                report = BuildReport(state=RunState.ERROR, message=full)
            self._journal.log((report.message or "Built").partition("\n")[0])
        # The worker's own watch may be seconds behind, and the new image would count as stale.
        Surveyor(tenancy.client, tenancy.settings.host).report()
        tenancy.flush([self._task.log_stream])
        patiently(lambda: tenancy.client.tell("POST", f"{tenancy.path}/build", report))

    def _build(self) -> BuildReport:
        last = Event()
        try:
            with self._tenancy.lease.interruptible():
                order = self._fetch_inputs()
        except (RefusedError, OSError) as error:
            return BuildReport(
                state=RunState.ERROR, message=f"Its inputs were not fetched. {error}"
            )
        with self._builder(order) as process, self._tenancy.lease.interruptible():
            for line in process.stdout or ():
                event = self._take(line)
                last = event if event.report else last
            status = process.wait()
            if last.parts:
                self._begin("Uploading the image")
            for path in last.parts:
                patiently(partial(self._tenancy.client.upload, path))
        died = f"The builder ended with status {status}. See the build's log."
        return last.report or BuildReport(state=RunState.ERROR, message=died)

    def _fetch_inputs(self) -> Order:
        tenancy, recordings = self._tenancy, {}
        for recording in self._task.recordings:
            self._journal.log(f"Taking {recording.name}, sha256:{recording.sha256}")
            recordings[recording.name] = tenancy.blobs.fetch(recording.sha256)
        key = patiently(lambda: tenancy.client.get("/signing-key", SigningKey))
        return Order(signing_key=key.hex, recordings=recordings)

    @contextmanager
    def _builder(self, order: Order) -> Iterator[subprocess.Popen[str]]:
        inventory = str(self._tenancy.settings.inventory)
        with (
            _in_a_file(order) as file,
            subprocess.Popen(
                [sys.executable, "-m", builder.__name__, self._task.image, inventory, file],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                text=True,
                errors="replace",
            ) as process,
        ):
            try:
                yield process
            finally:
                if process.poll() is None:
                    # The compilers are in our process group, and we have a handler for this.
                    os.killpg(os.getpid(), signal.SIGTERM)
                    with suppress(subprocess.TimeoutExpired):
                        process.communicate(timeout=_TIDYING_S)
                    process.kill()

    def _take(self, line: str) -> Event:
        try:
            event = Event.model_validate_json(line)
        except ValidationError:
            self._journal.log(line, "stderr")
            return Event()
        if event.step:
            self._begin(event.step)
        if event.output is not None:
            self._journal.log(event.output, "stdout")
        return event

    def _begin(self, name: str) -> None:
        if self._step is None or name != self._step.name:
            self._step = Step(name=name, state="running", started_at=datetime.now(UTC))
            self._journal.log(name)
            self._tenancy.lease.beat_soon()
