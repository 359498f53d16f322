# SPDX-License-Identifier: Apache-2.0
"""What a lab stores, what is pinned, and clean-up."""

from collections import Counter
from datetime import datetime
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from boardyard_schemas.base import Model
from boardyard_schemas.names import Id, Sha256
from boardyard_schemas.units import bytes_text, counted

HoldingKind = Literal["campaign", "import", "recording", "board", "image"]
"""A campaign's or a board's logs, traces and files; an imported trace or recording; an image."""

StoredKind = Literal[HoldingKind, "unused"]
KeptBecause = Literal["unfinished", "pinned", "report", "schedule", "rerun", "in use", "recent"]


class PinTarget(Model):
    """Give exactly one."""

    campaign_id: Id | None = None
    trace_id: Id | None = None
    recording_id: Id | None = None
    image_id: Sha256 | None = None

    @model_validator(mode="after")
    def _names_one(self) -> Self:
        if [self.campaign_id, self.trace_id, self.recording_id, self.image_id].count(None) != 3:
            keys = "campaign_id, trace_id, recording_id or image_id"
            raise ValueError(f"A pin holds one thing. Give {keys}.")
        return self


class Pin(PinTarget):
    """Clean-up takes nothing of what is pinned."""

    id: int
    name: str
    pinned_by: str
    pinned_at: datetime


class CleanupRules(Model):
    """With no age and no quota, only unused uploads and old audit entries go."""

    older_than_days: Annotated[float, Field(ge=0, le=36500)] | None = None
    """What has not been used for this long goes."""
    quota_bytes: Annotated[int, Field(ge=0, lt=2**53)] | None = None
    """The oldest go until the lab's files take no more than this."""
    audit_days: Annotated[int, Field(ge=30, le=36500)] = 365
    """Audit entries go once they are this old."""

    def in_words(self) -> str:
        age, quota = self.older_than_days, self.quota_bytes
        rules = [] if age is None else [f"what is older than {age:g} days"]
        rules += [] if quota is None else [f"the oldest beyond {bytes_text(quota)}"]
        return ", ".join(
            [*rules, f"unused uploads, audit entries older than {self.audit_days} days"]
        )


class Removal(Model):
    kind: HoldingKind
    id: str
    """A campaign's, a trace's or an image's id, or a board's name and a day."""
    name: str
    used_at: datetime
    rule: Literal["age", "quota"]
    files: int
    freed_bytes: int
    """Bytes that several share count for the last of them to go."""


class Cleanup(Model):
    """What a clean-up would remove, or what it removed."""

    removals: tuple[Removal, ...]
    """Oldest first."""
    unused_uploads: int
    unused_bytes: int
    audit_entries: int
    freed_bytes: int
    """In all."""

    @property
    def is_empty(self) -> bool:
        return not (self.removals or self.unused_uploads or self.audit_entries)

    def in_words(self) -> str:
        kinds = Counter(removal.kind for removal in self.removals)
        parts = (
            ("the files of ", kinds["campaign"], "campaign"),
            ("", kinds["import"], "imported trace"),
            ("", kinds["recording"], "imported recording"),
            ("", kinds["image"], "image"),
            ("board logs of ", kinds["board"], "day"),
            ("", self.unused_uploads, "unused upload"),
        )
        what = [lead + counted(count, noun) for lead, count, noun in parts if count]
        what += [f"{self.audit_entries:,} of the audit log's entries"] if self.audit_entries else []
        return f"{', '.join(what) or 'nothing'} ({bytes_text(self.freed_bytes)})"


class CleanupPreview(Cleanup):
    id: str
    """Applies it, once, within an hour and until the API restarts."""
    rules: CleanupRules
    stored_bytes: int
    """What the lab's files take now."""
    later_bytes: int
    """What nothing would use, but is too recent an upload to go before a later clean-up."""
    kept_bytes: dict[KeptBecause, int]
    """What would stay, and why."""


class CleanupOrder(Model):
    preview_id: Annotated[str, Field(max_length=100)]


class Policy(Model):
    """Rules that the lab applies by itself."""

    rules: CleanupRules
    last_removed_at: datetime | None
    last_freed_bytes: int | None


class Storage(Model):
    disk_bytes: int
    free_bytes: int
    reserve_bytes: int
    too_full: str | None
    """Why no work starts."""
    stored_bytes: dict[StoredKind, int]
    """Bytes that several kinds share count once."""
    policy: Policy | None


class RemovedArtifact(Model):
    """What is remembered of a log, trace or file that clean-up took."""

    id: int
    run_id: int | None
    attempt_id: int | None
    kind: str
    name: str
    size: int
    sha256: str
    removed_at: datetime
