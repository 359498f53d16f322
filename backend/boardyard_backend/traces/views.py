# SPDX-License-Identifier: Apache-2.0
"""A trace as the API lists it."""

from contextlib import suppress

from boardyard_backend.artifacts.shelves import run_of
from boardyard_backend.context import Backend
from boardyard_backend.store.tables import ArtifactRow, TraceExtent
from boardyard_schemas.traces import TraceError
from boardyard_schemas.traces.catalog import TraceListing
from boardyard_schemas.traces.companions import observed_series


def read_extent(backend: Backend, artifact: ArtifactRow) -> TraceExtent | None:
    with suppress(TraceError, FileNotFoundError):  # one bad trace must not hide the others
        info = backend.traces.get(backend.files.path(artifact)).info()
        if info.start_ns is not None and info.end_ns is not None:
            duration_s = (info.end_ns - info.start_ns) / 1e9
            return TraceExtent(
                origin=info.header.origin, samples=info.samples, duration_s=duration_s
            )
    return None


def trace_listing(backend: Backend, artifact: ArtifactRow) -> TraceListing:
    extent = artifact.extent or read_extent(backend, artifact)
    return TraceListing(
        id=artifact.id,
        name=artifact.name,
        origin=extent.origin if extent else None,
        duration_s=extent.duration_s if extent else None,
        samples=extent.samples if extent else None,
        size=backend.files.size(artifact),
        live=artifact.sha256 is None,
        run=run_of(artifact),
        source_sha256=artifact.source_sha256,
        importer=artifact.importer.name if artifact.importer else None,
        observed=observed_series(artifact.name) if artifact.kind == "observed" else None,
        created_at=artifact.created_at,
    )
