# SPDX-License-Identifier: Apache-2.0
"""Links from a run's page to events of its recordings."""

from collections.abc import Sequence

from boardyard_schemas.results import MAX_EVENT_LINKS, EventLink, EventsView
from boardyard_workers.experiments.interface import RunContext, keep_view


def show_events(context: RunContext, name: str, title: str, links: Sequence[EventLink]) -> None:
    if links:
        keep_view(context, name, EventsView(title=title, rows=links[-MAX_EVENT_LINKS:]))
