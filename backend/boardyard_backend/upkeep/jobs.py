# SPDX-License-Identifier: Apache-2.0
"""What a running API does to look after its store."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from boardyard_backend.backups.series import SeriesBacklog
from boardyard_backend.context import Backend
from boardyard_backend.periodic import repeating
from boardyard_backend.settings import Settings
from boardyard_backend.store.locks import sharing
from boardyard_backend.upkeep.janitor import Janitor


@contextmanager
def occupying(settings: Settings) -> Iterator[Backend]:
    """Waits for a restore to end, and keeps one from starting."""
    settings.home.mkdir(mode=0o700, parents=True, exist_ok=True)
    with sharing(settings.home):
        backend = Backend(settings)
        backend.blobs.clear_incoming()
        backend.room.tend_ballast()
        yield backend


@contextmanager
def looking_after(backend: Backend) -> Iterator[None]:
    with ExitStack() as jobs:
        jobs.enter_context(repeating(backend.room.tend_ballast, period_s=1))
        if backend.settings.broker_url:  # an API that was started only to read removes nothing
            jobs.enter_context(repeating(Janitor(backend).tick, period_s=1))
        if backend.influx:
            backlog = SeriesBacklog(backend.settings.home, backend.influx)
            jobs.enter_context(repeating(backlog.tick, period_s=0.5))
        yield
