# SPDX-License-Identifier: Apache-2.0
"""Search across the lab."""

from typing import Annotated

from fastapi import APIRouter, Query

from boardyard_backend.accounts.access import PEOPLE_ONLY
from boardyard_backend.context import Reading
from boardyard_backend.paging import Limit, Offset
from boardyard_backend.search.shelves import SHELVES, find_boards
from boardyard_backend.search.words import words_of
from boardyard_schemas.overview import Matches, Subject

router = APIRouter(tags=["lab"], dependencies=PEOPLE_ONLY)


@router.get("/search")
def search_lab(
    session: Reading,
    q: Annotated[str, Query(max_length=200, description="Up to 8 words, which must all match")],
    subject: Subject | None = None,
    offset: Offset = 0,
    limit: Limit = 5,
) -> list[Matches]:
    """A page of each kind of thing that has matches."""
    if not (words := words_of(q)):
        return []
    finders = {"board": find_boards} | {shelf.subject: shelf.find for shelf in SHELVES}
    asked = (find for name, find in finders.items() if subject in (None, name))
    return [found for find in asked if (found := find(session, words, offset, limit)).total]
