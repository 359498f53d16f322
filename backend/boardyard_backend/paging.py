# SPDX-License-Identifier: Apache-2.0
"""How a request asks for part of a long list, and how that part is read."""

from collections.abc import Sequence
from typing import Annotated, TypeVar

from fastapi import Query
from sqlalchemy import Select, func
from sqlalchemy.orm import Session

_R = TypeVar("_R")

Offset = Annotated[int, Query(ge=0, lt=2**31)]
Limit = Annotated[int, Query(ge=1, le=1000)]


def page_of(
    session: Session, rows: Select[_R], offset: int, limit: int
) -> tuple[Sequence[_R], int]:
    """Some of the ordered rows, and how many there are in all."""
    page = session.scalars(rows.offset(offset).limit(limit)).all()
    if not offset and len(page) < limit:
        return page, len(page)
    count = rows.with_only_columns(func.count(), maintain_column_froms=True).order_by(None)
    return page, session.execute(count).scalar_one()
