# SPDX-License-Identifier: Apache-2.0
"""Long lists, and word of changes to them."""

from typing import Generic, Literal, TypeVar

from pydantic import ConfigDict

from boardyard_schemas.base import Model

_T = TypeVar("_T")

Topic = Literal[
    "boards",
    "power",
    "images",
    "builds",
    "catalog",
    "campaigns",
    "runs",
    "artifacts",
    "traces",
    "recordings",
    "devices",
    "schedules",
    "leases",
    "reservations",
    "checks",
    "reports",
]


class Page(Model, Generic[_T]):
    # Pydantic would look for docstrings wherever Page[X] is written, and can fail to parse it.
    model_config = ConfigDict(use_attribute_docstrings=False)

    items: tuple[_T, ...]
    total: int


class Change(Model):
    """Sent in lists over the WebSocket /api/changes: something is worth fetching again."""

    topic: Topic
    id: int | None = None
    """The id of the campaign, run, build or other subject; null if any may have changed."""


class Health(Model):
    version: str
