# SPDX-License-Identifier: Apache-2.0
"""The tables of the farm and its work. A change to any table needs a migration."""

from __future__ import annotations

from datetime import datetime
from typing import Any

from sqlalchemy import (
    BigInteger,
    ForeignKey,
    Index,
    UniqueConstraint,
    false,
    text,
)
from sqlalchemy.orm import Mapped, mapped_column, relationship

from boardyard_backend.store.account_tables import UserRow
from boardyard_backend.store.columns import Document, now
from boardyard_backend.store.rows import CreatedAt, Key, Row
from boardyard_schemas.base import Model, Origin
from boardyard_schemas.builds import Firmware
from boardyard_schemas.campaigns.spec import BoardRequest, CampaignSpec
from boardyard_schemas.campaigns.status import CampaignState, SummaryReport
from boardyard_schemas.experiments import HOST_KIND, BoardNeeds
from boardyard_schemas.farm import Catalog, Purpose
from boardyard_schemas.images import Blob, ImageContent, IncludedRecording, PartName
from boardyard_schemas.recordings.models import RecordingSummary
from boardyard_schemas.runs import ArtifactKind, Boot, Placement, RunState, Step


class HostRow(Row):
    __tablename__ = "hosts"
    name: Mapped[str] = mapped_column(primary_key=True)
    catalog: Mapped[Catalog | None] = mapped_column(Document(Catalog))
    firmware: Mapped[Firmware | None] = mapped_column(Document(Firmware))
    online_until: Mapped[datetime | None]
    """Pushed on by each of the agent's reports."""

    @property
    def online(self) -> bool:
        return self.online_until is not None and self.online_until > now()


class BoardRow(Row):
    __tablename__ = "boards"
    name: Mapped[str] = mapped_column(primary_key=True)
    host_name: Mapped[str | None] = mapped_column(ForeignKey("hosts.name"))
    """Null once the board has left its host's inventory."""
    kind: Mapped[str]
    tags: Mapped[dict[str, str]]
    virtual: Mapped[bool]
    power_origin: Mapped[Origin | None]
    fault: Mapped[str | None]
    locked_by: Mapped[str | None]
    maintenance: Mapped[str | None]
    quarantine: Mapped[str | None]
    errors_in_a_row: Mapped[int] = mapped_column(default=0)
    """Attempts and health checks that have gone wrong at the board since one last passed."""
    proven_image: Mapped[str | None]
    """The digest of the image that last worked on it."""
    check_due_at: Mapped[datetime | None]

    host: Mapped[HostRow | None] = relationship()


class ImageRow(Row):
    __tablename__ = "images"
    __table_args__ = (UniqueConstraint("name", "digest"),)
    id: Mapped[Key]
    digest: Mapped[str] = mapped_column(index=True)
    name: Mapped[str]
    description: Mapped[str]
    parts: Mapped[dict[PartName, Blob]] = mapped_column(Document(dict[PartName, Blob]))
    kernel_args: Mapped[str]
    sources: Mapped[dict[str, str]]
    fingerprint: Mapped[str | None]
    """Of the firmware sources that a lab host built it from; null for an upload."""
    signing_key: Mapped[str | None]
    recordings: Mapped[tuple[IncludedRecording, ...] | None] = mapped_column(
        Document(tuple[IncludedRecording, ...])
    )
    """Null if it has none. Only then can its name mean it."""
    owner_id: Mapped[int] = mapped_column(ForeignKey("users.id"))
    created_at: Mapped[CreatedAt]

    owner: Mapped[UserRow] = relationship(lazy="joined")


class CampaignRow(Row):
    __tablename__ = "campaigns"
    __table_args__ = (Index(None, "owner_id", "served_at"),)
    id: Mapped[Key]
    owner_id: Mapped[int] = mapped_column(ForeignKey("users.id"))
    spec: Mapped[CampaignSpec] = mapped_column(Document(CampaignSpec))
    state: Mapped[CampaignState] = mapped_column(index=True)
    cancelled: Mapped[bool] = mapped_column(default=False)
    paused: Mapped[bool] = mapped_column(default=False, server_default=false())
    served_at: Mapped[datetime | None]
    """When one of its runs last got its boards."""
    report: Mapped[SummaryReport | None] = mapped_column(Document(SummaryReport))
    summary_asked_at: Mapped[datetime | None]
    created_at: Mapped[CreatedAt]
    finished_at: Mapped[datetime | None]

    owner: Mapped[UserRow] = relationship(lazy="joined")


class RolePlan(Model):
    """What a role takes, with the image pinned before the first run."""

    request: BoardRequest
    needs: BoardNeeds
    image: ImageContent | None
    """Null until the host that builds it has one of its present sources."""
    recipe: str | None = None
    """The image's name, if a lab host builds it."""
    host_only: bool = False
    """Only a lab host's own CPU will do, so there is no image."""

    @property
    def is_ready(self) -> bool:
        return self.host_only or self.image is not None

    def image_for(self, kind: str) -> ImageContent | None:
        return None if kind == HOST_KIND else self.image


class StageRow(Row):
    """The runs of a campaign that share an experiment and what they need of boards."""

    __tablename__ = "stages"
    __table_args__ = (UniqueConstraint("campaign_id", "position"),)
    id: Mapped[Key]
    campaign_id: Mapped[int] = mapped_column(ForeignKey("campaigns.id"))
    position: Mapped[int]
    experiment: Mapped[str]
    roles: Mapped[dict[str, RolePlan]] = mapped_column(Document(dict[str, RolePlan]))

    campaign: Mapped[CampaignRow] = relationship()


class RunRow(Row):
    __tablename__ = "runs"
    __table_args__ = (
        Index(None, "stage_id", "state", "id"),
        Index(None, "stage_id", "state", "held_to", "id"),
        Index(None, "stage_id", "board_group"),
    )
    id: Mapped[Key]
    stage_id: Mapped[int] = mapped_column(ForeignKey("stages.id"))
    cell: Mapped[dict[str, Any]]
    params: Mapped[dict[str, Any]]
    repeat: Mapped[int]
    commit: Mapped[str | None]
    """Its own, since a campaign may be extended from a later one."""
    state: Mapped[RunState] = mapped_column(default=RunState.QUEUED)
    cancelled: Mapped[bool] = mapped_column(default=False)
    board_group: Mapped[str | None]
    """Runs of a stage that share one must run on the same boards."""
    held_to: Mapped[str | None]
    """Those boards, once one of the group has started: their names by role, joined by commas."""
    avoids: Mapped[str | None]
    """The boards at which its last attempt went wrong, joined by commas."""
    earlier_attempts: Mapped[int] = mapped_column(default=0, server_default="0")
    """Those from before a person asked to run it again, which use up none of its retries."""

    stage: Mapped[StageRow] = relationship()
    attempts: Mapped[list[AttemptRow]] = relationship(
        back_populates="run", order_by="AttemptRow.number"
    )
    exclusion: Mapped[ExclusionRow | None] = relationship(cascade="all, delete-orphan")


class ExclusionRow(Row):
    __tablename__ = "exclusions"
    run_id: Mapped[int] = mapped_column(ForeignKey("runs.id"), primary_key=True)
    reason: Mapped[str]
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"))
    created_at: Mapped[CreatedAt]

    user: Mapped[UserRow] = relationship(lazy="joined")


class LeaseRow(Row):
    """The right of one process to drive some boards of one host."""

    __tablename__ = "leases"
    # The id names a spool and a labgrid lock, so it must never be used twice.
    __table_args__ = ({"sqlite_autoincrement": True},)
    id: Mapped[Key]
    host_name: Mapped[str] = mapped_column(ForeignKey("hosts.name"))
    purpose: Mapped[Purpose]
    owner_id: Mapped[int | None] = mapped_column(ForeignKey("users.id"))
    claimant: Mapped[str | None]
    step: Mapped[str | None]
    news: Mapped[int] = mapped_column(default=0)
    """Counts what its process should hear without waiting for its next heartbeat."""
    created_at: Mapped[CreatedAt]
    announced_at: Mapped[datetime | None]
    """When a worker was last woken for it."""
    expires_at: Mapped[datetime]
    """When it lapses, unless a heartbeat comes first."""
    ended_at: Mapped[datetime | None]
    settled: Mapped[bool] = mapped_column(default=False, index=True)
    """Whether the agent has confirmed that nothing of it is left on the host."""

    seats: Mapped[list[SeatRow]] = relationship(back_populates="lease", order_by="SeatRow.id")


class SeatRow(Row):
    """One board of a lease. It is released only when the lease has settled."""

    __tablename__ = "seats"
    __table_args__ = (
        Index(
            "one_open_seat_a_board",
            "board_name",
            unique=True,
            sqlite_where=text("released_at IS NULL"),
            postgresql_where=text("released_at IS NULL"),
        ),
    )
    id: Mapped[Key]
    lease_id: Mapped[int] = mapped_column(ForeignKey("leases.id"), index=True)
    board_name: Mapped[str] = mapped_column(ForeignKey("boards.name"))
    released_at: Mapped[datetime | None]

    lease: Mapped[LeaseRow] = relationship(back_populates="seats")


class AttemptRow(Row):
    __tablename__ = "attempts"
    __table_args__ = (UniqueConstraint("run_id", "number"), Index(None, "lease_id", "id"))
    id: Mapped[Key]
    run_id: Mapped[int] = mapped_column(ForeignKey("runs.id"))
    number: Mapped[int]
    lease_id: Mapped[int] = mapped_column(ForeignKey("leases.id"))
    state: Mapped[RunState] = mapped_column(default=RunState.QUEUED)
    message: Mapped[str | None]
    placements: Mapped[tuple[Placement, ...]] = mapped_column(Document(tuple[Placement, ...]))
    boot: Mapped[Boot | None] = mapped_column(Document(Boot))
    software: Mapped[dict[str, str]] = mapped_column(default=dict)
    steps: Mapped[tuple[Step, ...]] = mapped_column(Document(tuple[Step, ...]), default=())
    started_at: Mapped[datetime | None]
    finished_at: Mapped[datetime | None]
    metrics_in_series: Mapped[bool] = mapped_column(default=False, index=True)

    run: Mapped[RunRow] = relationship(back_populates="attempts")
    lease: Mapped[LeaseRow] = relationship()
    metrics: Mapped[list[MetricRow]] = relationship(order_by="MetricRow.id")
    artifacts: Mapped[list[ArtifactRow]] = relationship(
        back_populates="attempt", order_by="ArtifactRow.id"
    )


class MetricRow(Row):
    __tablename__ = "metrics"
    __table_args__ = (UniqueConstraint("attempt_id", "name"),)
    id: Mapped[Key]
    attempt_id: Mapped[int] = mapped_column(ForeignKey("attempts.id"))
    name: Mapped[str]
    value: Mapped[float]
    unit: Mapped[str]
    origin: Mapped[Origin]


class TraceExtent(Model):
    origin: Origin
    samples: int
    duration_s: float


class RecordingContents(Model):
    """One or the other."""

    summary: RecordingSummary | None = None
    damage: str | None = None


class ArtifactRow(Row):
    __tablename__ = "artifacts"
    # The id names a stream's file, so it must never be used twice.
    __table_args__ = (
        Index(None, "kind", "id", "attempt_id", "lease_id"),
        Index(None, "lease_id", "sha256"),
        Index(None, "board_name", "kind", "id"),
        {"sqlite_autoincrement": True},
    )
    id: Mapped[Key]
    attempt_id: Mapped[int | None] = mapped_column(ForeignKey("attempts.id"), index=True)
    """Null for an import, a console, and the power of a person's lease."""
    lease_id: Mapped[int | None] = mapped_column(ForeignKey("leases.id"))
    """The lease under which it came as a stream."""
    kind: Mapped[ArtifactKind]
    name: Mapped[str]
    board_name: Mapped[str | None] = mapped_column(ForeignKey("boards.name"))
    sha256: Mapped[str | None]
    """Null while it is an open stream."""
    extent: Mapped[TraceExtent | None] = mapped_column(Document(TraceExtent))
    """Of a trace that was streamed, so that a list need not open it."""
    contents: Mapped[RecordingContents | None] = mapped_column(Document(RecordingContents))
    """Of a recording, likewise."""
    series_from_ns: Mapped[int | None] = mapped_column(BigInteger, index=True)
    """Where a trace's roll-up to InfluxDB goes on from; null when nothing is owed."""
    source_sha256: Mapped[str | None]
    """The file that an import was read from, kept so that it can be read again."""
    importer_id: Mapped[int | None] = mapped_column(ForeignKey("users.id"))
    created_at: Mapped[CreatedAt]

    attempt: Mapped[AttemptRow | None] = relationship(back_populates="artifacts")
    lease: Mapped[LeaseRow | None] = relationship()
    importer: Mapped[UserRow | None] = relationship()
