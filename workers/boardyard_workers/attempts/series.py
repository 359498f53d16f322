# SPDX-License-Identifier: Apache-2.0
"""The attempts of one lease, for as long as the backend lets them share its boards."""

from boardyard_schemas.client import LabUnreachableError
from boardyard_schemas.dispatch import Assignment, NextAnswer, NextQuestion, Outcome
from boardyard_schemas.runs import Boot, RunState
from boardyard_workers.attempts.attempt import Attempt
from boardyard_workers.attempts.outcomes import outcome_of
from boardyard_workers.host_disk import blame_full_disk
from boardyard_workers.leases.lease import Stopped
from boardyard_workers.leases.tenancy import Tenancy
from boardyard_workers.patience import patiently


def carry_out_attempts(tenancy: Tenancy, first: Assignment) -> None:
    assignment: Assignment | None = first
    boot: Boot | None = None
    while assignment:
        outcome = _perform(tenancy, Attempt(tenancy, assignment, boot))
        outcome = _finish(tenancy, assignment, outcome)
        passed = outcome.state is RunState.PASSED
        if not (passed and assignment.may_be_followed) or tenancy.lease.reason:
            return
        assignment, boot = _next(tenancy, assignment), outcome.boot


def _perform(tenancy: Tenancy, attempt: Attempt) -> Outcome:
    journal = attempt.journal
    try:
        with tenancy.lease.doing(attempt):
            attempt.perform()
        if journal.failure:
            raise journal.failure
        outcome = Outcome(state=RunState.PASSED)
    except (Exception, Stopped) as error:
        outcome = outcome_of(error, journal, attempt.deadline, at_boards=attempt.at_boards)
        full = blame_full_disk(tenancy.settings, journal.failure or error)
        if full and outcome.state is not RunState.CANCELLED:
            outcome = Outcome(state=RunState.ERROR, message=full, retry=True)
    journal.log(f"Ended: {outcome.state}. {outcome.message or ''}".strip())
    journal.close()
    findings = attempt.findings
    found = {
        "metrics": findings.metrics,
        "samples": tuple(findings.samples),
        "files": tuple(findings.files.values()),
        "recordings": tuple(findings.recordings.values()),
        "companions": tuple(findings.companions),
    }
    return outcome.model_copy(update={"steps": journal.steps, "boot": attempt.boot, **found})


def _finish(tenancy: Tenancy, assignment: Assignment, outcome: Outcome) -> Outcome:
    """Returns the outcome that was reported."""
    traces = (board.trace_stream for board in assignment.boards)
    try:
        hashes = tenancy.flush([assignment.log_stream, *traces])
        outcome = outcome.model_copy(update={"streams": hashes})
    except LabUnreachableError as error:  # as when the lab's disk is full
        message = f"Its log or trace was not stored whole. {error}"
        outcome = Outcome(state=RunState.ERROR, message=message, retry=True, steps=outcome.steps)
    path = f"/attempts/{assignment.attempt_id}/finish"
    patiently(lambda: tenancy.client.tell("POST", path, outcome))
    for stream in outcome.streams:
        tenancy.spool.stream_path(stream).unlink()
    return outcome


def _next(tenancy: Tenancy, last: Assignment) -> Assignment | None:
    path, ask = f"{tenancy.path}/next", NextQuestion(after=last.attempt_id)
    return patiently(lambda: tenancy.client.post(path, ask, NextAnswer)).assignment
