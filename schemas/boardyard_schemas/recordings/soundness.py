# SPDX-License-Identifier: Apache-2.0
"""What may be signed, whether by the lab or by a person, and what may go into an image."""

from boardyard_schemas.problems import BadInputError
from boardyard_schemas.recordings.models import Finding, RecordingVerdict


def finding_text(finding: Finding) -> str:
    if finding.event is None:
        return finding.message
    more = f" and {finding.count - 1:,} more" if finding.count > 1 else ""
    return f"Event {finding.event}{more}: {finding.message}"


def refuse_to_sign_unsound(verdict: RecordingVerdict, source: str | None = None) -> None:
    _refuse_unsound(verdict, "is signed", source)


def refuse_to_build_in(verdict: RecordingVerdict, source: str) -> None:
    """`verdict` must have trusted only the key that the image will."""
    _refuse_unsound(verdict, "goes into an image", source)
    if verdict.signature.state != "trusted":
        why = "is unsigned" if verdict.signature.key is None else "was signed with another key"
        message = f"This recording {why}, so the image would refuse it."
        raise BadInputError.at((), message, "Leave it out, or record it again.", source)


def _refuse_unsound(verdict: RecordingVerdict, privilege: str, source: str | None) -> None:
    if not verdict.sound:
        errors = (finding_text(found) for found in verdict.findings if found.severity == "error")
        why = next(errors, "It has changed since it was last signed.")
        fix = "'boardyard recording verify' lists all that is wrong."
        raise BadInputError.at((), f"Only a sound recording {privilege}. {why}", fix, source)
