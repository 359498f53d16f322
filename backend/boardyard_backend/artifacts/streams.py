# SPDX-License-Identifier: Apache-2.0
"""Receives logs and traces while they grow."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from sqlalchemy.orm import Session

from boardyard_backend.accounts.access import check_host
from boardyard_backend.context import Backend, require
from boardyard_backend.store.account_tables import TokenRow
from boardyard_backend.store.database import announce
from boardyard_backend.store.tables import ArtifactRow, TraceExtent
from boardyard_backend.traces.views import read_extent
from boardyard_schemas.agent_link import StreamPiece
from boardyard_schemas.listings import Change


def append_piece(backend: Backend, sender: TokenRow, piece: StreamPiece) -> int:
    """Returns the stream's size, from which the sender goes on."""
    with backend.database.reading() as session:
        artifact = require(session, ArtifactRow, piece.stream)
        check_host(sender, artifact.lease.host_name if artifact.lease else None)
        size = backend.files.append(artifact, piece.offset, piece.data)
        changes = {Change(topic="artifacts", id=artifact.id)}
        if piece.offset == 0 and artifact.attempt:  # only now does the run list it
            changes.add(Change(topic="traces"))
            changes.add(Change(topic="runs", id=artifact.attempt.run_id))
    backend.changes.publish(changes)
    return size


class Sealed(NamedTuple):
    sha256: str
    extent: TraceExtent | None


def seal_streams(backend: Backend, artifacts: Iterable[ArtifactRow]) -> dict[int, Sealed]:
    """Hashing takes time, so this runs before the transaction that records it."""
    return {
        a.id: Sealed(backend.files.seal(a), read_extent(backend, a) if a.kind == "trace" else None)
        for a in artifacts
        if a.sha256 is None
    }


def record_sealed(session: Session, sealed: Mapping[int, Sealed]) -> None:
    """Drop the streams once this is committed."""
    for stream, (sha256, extent) in sealed.items():
        artifact = session.get_one(ArtifactRow, stream)
        artifact.sha256, artifact.extent = artifact.sha256 or sha256, extent
        if artifact.attempt:
            announce(session, "runs", artifact.attempt.run_id)
            announce(session, "traces")
