# SPDX-License-Identifier: Apache-2.0
"""Alembic's entry point. The caller supplies the connection."""

from typing import Literal

from alembic import context
from sqlalchemy import TypeDecorator

from boardyard_backend.store.schema import whole_schema


def _render_plain_type(kind: str, item: object, _context: object) -> str | Literal[False]:
    """A migration must outlive our column types, so it names only the SQL types beneath them."""
    if kind == "type" and isinstance(item, TypeDecorator):
        return f"sa.{type(item.impl).__name__}()"
    return False


context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=whole_schema(),
    render_as_batch=True,
    render_item=_render_plain_type,
)
context.run_migrations()
