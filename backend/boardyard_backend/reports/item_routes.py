# SPDX-License-Identifier: Apache-2.0
"""The items of a report: add, change, refresh and remove."""

from fastapi import APIRouter, HTTPException, Request
from sqlalchemy.orm import Session

from boardyard_backend.accounts.access import Person
from boardyard_backend.accounts.auditing import note_detail
from boardyard_backend.context import Backend, TheBackend, require
from boardyard_backend.reports.freezing import Freezing, check_name_is_free
from boardyard_backend.reports.news import NewsDesk
from boardyard_backend.reports.routes import owned_report
from boardyard_backend.reports.views import item_view
from boardyard_backend.store.account_tables import TokenRow
from boardyard_backend.store.database import announce
from boardyard_backend.store.result_tables import ItemRow
from boardyard_schemas.analysis.requests import Item, NewItem, Question, Refresh, Source
from boardyard_schemas.names import Id
from boardyard_schemas.problems import BadInputError

router = APIRouter(prefix="/reports/{report_id}/items", tags=["reports"])


@router.post("", status_code=201)
def add_item(report_id: Id, asked: NewItem, caller: Person, backend: TheBackend) -> Item:
    with backend.database.reading() as session:
        check_name_is_free(owned_report(session, report_id, caller), asked.name)
        freezing = Freezing.asked(backend, session, asked)
    with backend.database.writing() as session:
        item = freezing.add_to(owned_report(session, report_id, caller), asked.name)
        announce(session, "reports", report_id)
    return _view(backend, item.id)


@router.put("/{item_id}")
def replace_item(
    report_id: Id, item_id: Id, asked: NewItem, caller: Person, backend: TheBackend
) -> Item:
    """With the item itself as the source, its runs stay as they were frozen."""
    with backend.database.reading() as session:
        _owned_item(session, report_id, item_id, caller)
        freezing = Freezing.asked(backend, session, asked)
    with backend.database.writing() as session:
        item = _owned_item(session, report_id, item_id, caller)
        check_name_is_free(item.report, asked.name, but_for=item)
        item.name = asked.name
        freezing.fill(item)
        announce(session, "reports", report_id)
    return _view(backend, item_id)


@router.post("/{item_id}/refresh")
def refresh_item(
    report_id: Id, item_id: Id, asked: Refresh, caller: Person, backend: TheBackend
) -> Item:
    """Freezes it again. Later campaigns that it does not move on to stop being news."""
    with backend.database.reading() as session:
        item = _owned_item(session, report_id, item_id, caller)
        if not item.campaigns:
            raise HTTPException(409, f"The runs of '{item.name}' are another lab's.")
        newer = NewsDesk(backend, session).newer_campaigns(item)
        instead = {each.replaces: each.id for each in newer if asked.newer_campaigns}
        source = Source(campaigns=tuple(instead.get(each, each) for each in item.campaigns))
        try:
            freezing = Freezing.asked(
                backend, session, Question(source=source, exhibit=item.exhibit)
            )
        except BadInputError as error:
            raise HTTPException(409, f"'{item.name}' stays as it was. {error}") from error
    with backend.database.writing() as session:
        item = _owned_item(session, report_id, item_id, caller)
        if item.exhibit != freezing.exhibit:
            raise HTTPException(409, f"'{item.name}' has just been changed. Try again.")
        freezing.fill(item)
        item.passed_over = max((each.id for each in newer), default=0)
        announce(session, "reports", report_id)
    return _view(backend, item_id)


@router.delete("/{item_id}", status_code=204)
def remove_item(
    report_id: Id, item_id: Id, caller: Person, request: Request, backend: TheBackend
) -> None:
    with backend.database.writing() as session:
        item = _owned_item(session, report_id, item_id, caller)
        note_detail(request, item.name)
        session.delete(item)
        announce(session, "reports", report_id)


def _owned_item(session: Session, report_id: int, item_id: int, caller: TokenRow) -> ItemRow:
    report, item = owned_report(session, report_id, caller), require(session, ItemRow, item_id)
    if item.report_id != report.id:
        raise HTTPException(404, f"Report {report_id} has no item {item_id}.")
    return item


def _view(backend: Backend, item_id: int) -> Item:
    with backend.database.reading() as session:
        return item_view(NewsDesk(backend, session), require(session, ItemRow, item_id))
