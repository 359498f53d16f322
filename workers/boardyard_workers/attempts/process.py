# SPDX-License-Identifier: Apache-2.0
"""An attempt's process, from its claim to its last word."""

import logging
import os
import platform
import uuid
from functools import partial

from boardyard_lab.builds import file_sha256
from boardyard_lab.debian import EMULATOR, installed
from boardyard_schemas.client import Client, RefusedError
from boardyard_schemas.dispatch import Assignment, Claim, Outcome, StreamPosition
from boardyard_schemas.runs import RunState
from boardyard_workers.attempts.attempt import Attempt
from boardyard_workers.attempts.lease import Stopped
from boardyard_workers.attempts.outcomes import outcome_of
from boardyard_workers.catalog import package_versions
from boardyard_workers.patience import patiently
from boardyard_workers.settings import WorkerSettings
from boardyard_workers.spool import Spool

logger = logging.getLogger(__name__)


def carry_out(settings: WorkerSettings, attempt_id: int) -> None:
    os.setsid()  # so that fencing reaches everything the experiment starts
    spool = Spool(settings.state_dir, attempt_id)
    # Held before the claim: once the agent finds no holder of an ended attempt, none can come.
    if (holding := spool.hold()) is None:
        return
    client = settings.client()
    path = f"/attempts/{attempt_id}"
    claim = Claim(claimant=uuid.uuid4().hex, software=_software())
    with holding:
        try:
            assignment = patiently(lambda: client.post(f"{path}/claim", claim, Assignment))
            outcome = _perform(Attempt(settings, client, assignment, spool))
            streams = _flush_streams(client, spool, assignment)
            outcome = outcome.model_copy(update={"streams": streams})
            patiently(lambda: client.tell("POST", f"{path}/finish", outcome))
        except RefusedError as refusal:
            logger.warning("attempt %d is not ours: %s", attempt_id, refusal)


def _perform(attempt: Attempt) -> Outcome:
    journal = attempt.journal
    try:
        attempt.perform()
        outcome = Outcome(state=RunState.PASSED)
    except (Exception, Stopped) as error:
        outcome = outcome_of(error, journal, attempt.lease.deadline)
    journal.log(f"Ended: {outcome.state}. {outcome.message or ''}".strip())
    journal.close()
    found = {"metrics": attempt.findings.metrics, "files": tuple(attempt.findings.files.values())}
    return outcome.model_copy(update={"steps": journal.steps, **found})


def _flush_streams(client: Client, spool: Spool, assignment: Assignment) -> dict[int, str]:
    """Sends what the agent has not yet carried, and returns each stream's hash."""

    def flush(stream: int) -> None:
        send = partial(client.patch_bytes, f"/streams/{stream}", answer=StreamPosition)
        for piece in spool.pieces(stream, send(b"", offset=0).size):
            send(piece.data, offset=piece.offset)

    hashes = {}
    for stream in (assignment.log_stream, *(board.trace_stream for board in assignment.boards)):
        if stream and spool.stream_path(stream).exists():
            patiently(partial(flush, stream))
            hashes[stream] = file_sha256(spool.stream_path(stream))
    return hashes


def _software() -> dict[str, str]:
    emulator = installed(EMULATOR)
    names = ("qemu-system-arm", "u-boot-qemu") if emulator else ()
    return {
        **package_versions(),
        "python": platform.python_version(),
        **{name: emulator.versions[name] for name in names if emulator},
    }
