# SPDX-License-Identifier: Apache-2.0
"""The audit log, for admins."""

from fastapi import APIRouter
from sqlalchemy import ColumnElement, func, or_, select

from boardyard_backend.accounts.access import ADMINS_ONLY
from boardyard_backend.context import Reading
from boardyard_backend.paging import Limit, Offset, page_of
from boardyard_backend.store.account_tables import AuditRow
from boardyard_schemas.accounts import AuditEntry
from boardyard_schemas.listings import Page
from boardyard_schemas.names import Name, Title

router = APIRouter(tags=["accounts"], dependencies=ADMINS_ONLY)


@router.get("/audit")
def list_audit_entries(
    session: Reading,
    user: Name | None = None,
    text: Title | None = None,
    refused: bool | None = None,
    offset: Offset = 0,
    limit: Limit = 50,
) -> Page[AuditEntry]:
    """Newest first. `text` is looked for in the action, path, detail and address."""
    wanted: list[ColumnElement[bool]] = []
    if user:
        wanted.append(AuditRow.user == user)
    if text:
        action = func.replace(AuditRow.action, "_", " ")  # as the console spells it
        columns = (action, AuditRow.action, AuditRow.path, AuditRow.detail, AuditRow.address)
        wanted.append(or_(*(column.icontains(text, autoescape=True) for column in columns)))
    if refused is not None:
        wanted.append(AuditRow.status >= 400 if refused else AuditRow.status < 400)
    newest_first = select(AuditRow).where(*wanted).order_by(AuditRow.id.desc())
    rows, total = page_of(session, newest_first, offset, limit)
    entries = (AuditEntry.model_validate(row, from_attributes=True) for row in rows)
    return Page(items=tuple(entries), total=total)
