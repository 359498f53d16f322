# SPDX-License-Identifier: Apache-2.0
"""Reports: any member may start or import one, and its owner or an admin changes it."""

from fastapi import APIRouter, HTTPException, Request, Response
from sqlalchemy import select
from sqlalchemy.orm import Session, selectinload

from boardyard_backend.accounts.access import PEOPLE_ONLY, Person, check_owner
from boardyard_backend.accounts.auditing import note_detail
from boardyard_backend.context import Backend, Reading, TheBackend, require
from boardyard_backend.paging import Limit, Offset, page_of
from boardyard_backend.reports.freezing import Freezing
from boardyard_backend.reports.news import NewsDesk
from boardyard_backend.reports.views import report_detail, report_view
from boardyard_backend.results.exports import AS_A_FILE, bundle_download
from boardyard_backend.results.sources import freeze
from boardyard_backend.store.account_tables import TokenRow
from boardyard_backend.store.database import announce
from boardyard_backend.store.result_tables import ReportRow
from boardyard_schemas.analysis.reports import FrozenReport, Template
from boardyard_schemas.analysis.requests import (
    BundleImport,
    NewItem,
    NewReport,
    Report,
    ReportDetail,
    Source,
)
from boardyard_schemas.listings import Page
from boardyard_schemas.names import Id
from boardyard_schemas.problems import BadInputError

router = APIRouter(prefix="/reports", tags=["reports"], dependencies=PEOPLE_ONLY)


@router.get("")
def list_reports(
    session: Reading, backend: TheBackend, offset: Offset = 0, limit: Limit = 50
) -> Page[Report]:
    """Newest first."""
    with_items = select(ReportRow).options(selectinload(ReportRow.items))
    reports, total = page_of(session, with_items.order_by(ReportRow.id.desc()), offset, limit)
    desk = NewsDesk(backend, session)
    return Page(items=tuple(report_view(desk, report) for report in reports), total=total)


@router.post("", status_code=201)
def create_report(asked: NewReport, caller: Person, backend: TheBackend) -> ReportDetail:
    with backend.database.writing() as session:
        report = _start(session, asked, caller)
    return _detail(backend, report.id)


@router.post("/import", status_code=201)
def import_report(asked: BundleImport, caller: Person, backend: TheBackend) -> ReportDetail:
    """Its runs stay apart from this lab's, and keep their origins."""
    from boardyard_backend.publishing.bundle_reading import read_bundle

    if backend.blobs.find(asked.sha256) is None:
        raise BadInputError.at(("sha256",), "It is not here.", "Upload it first.")
    brought = read_bundle(backend.blobs.path(asked.sha256))
    items = [
        (item.name, Freezing.of(backend, item.exhibit, item.data, (), item.frozen_at))
        for item in brought.items
    ]
    with backend.database.writing() as session:
        heading = NewReport(name=asked.name or brought.name, description=brought.description)
        report = _start(session, heading, caller)
        report.imported_from = brought.author
        for name, freezing in items:
            freezing.add_to(report, name)
    return _detail(backend, report.id)


@router.get("/{report_id}")
def get_report(report_id: Id, session: Reading, backend: TheBackend) -> ReportDetail:
    return report_detail(NewsDesk(backend, session), require(session, ReportRow, report_id))


@router.patch("/{report_id}")
def change_report(
    report_id: Id, asked: NewReport, caller: Person, backend: TheBackend
) -> ReportDetail:
    with backend.database.writing() as session:
        report = owned_report(session, report_id, caller)
        if asked.name != report.name:
            _check_name_is_free(session, asked.name)
        for field in asked.model_fields_set:
            setattr(report, field, getattr(asked, field))
        announce(session, "reports", report_id)
    return _detail(backend, report_id)


@router.delete("/{report_id}", status_code=204)
def delete_report(report_id: Id, caller: Person, request: Request, backend: TheBackend) -> None:
    """Its campaigns stay, but are no longer safe from clean-up."""
    with backend.database.writing() as session:
        report = owned_report(session, report_id, caller)
        note_detail(request, report.name)
        session.delete(report)
        announce(session, "reports", report_id)


@router.get("/{report_id}/bundle.zip", **AS_A_FILE)
def export_report(
    report_id: Id,
    session: Reading,
    backend: TheBackend,
    template: Template = "acm",
    anonymous: bool = False,
) -> Response:
    report = require(session, ReportRow, report_id)
    asked = (
        NewItem(name=i.name, exhibit=i.exhibit, source=Source(item=i.id)) for i in report.items
    )
    frozen = FrozenReport(
        name=report.name,
        description=report.description,
        author=report.owner.name if report.imported_from is None else report.imported_from,
        items=tuple(freeze(backend, session, item) for item in asked),
    )
    return bundle_download(backend, frozen, template, anonymous=anonymous)


def owned_report(session: Session, report_id: int, caller: TokenRow) -> ReportRow:
    report = require(session, ReportRow, report_id)
    check_owner(caller, report.owner_id)
    return report


def _start(session: Session, asked: NewReport, caller: TokenRow) -> ReportRow:
    _check_name_is_free(session, asked.name)
    session.add(report := ReportRow(**dict(asked), owner_id=caller.user_id))
    session.flush()
    announce(session, "reports", report.id)
    return report


def _check_name_is_free(session: Session, name: str) -> None:
    """A Makefile names its report, and must not come to mean another."""
    if name.isdecimal():
        raise BadInputError.at(("name",), "A number would pass for an id.", "Add a word to it.")
    if session.scalar(select(ReportRow.id).filter_by(name=name)):
        raise HTTPException(409, f"There is a report '{name}' already. Give another name.")


def _detail(backend: Backend, report_id: int) -> ReportDetail:
    with backend.database.reading() as session:
        return get_report(report_id, session, backend)
