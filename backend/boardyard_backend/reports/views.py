# SPDX-License-Identifier: Apache-2.0
"""Reports as the API shows them."""

from boardyard_backend.reports.news import NewsDesk
from boardyard_backend.store.result_tables import ItemRow, ReportRow
from boardyard_schemas.analysis.requests import Item, Report, ReportDetail


def item_view(desk: NewsDesk, item: ItemRow) -> Item:
    return Item(
        id=item.id,
        name=item.name,
        exhibit=item.exhibit,
        campaigns=item.campaigns,
        runs=item.runs,
        frozen_at=item.frozen_at,
        news=desk.news_of(item),
    )


def report_view(desk: NewsDesk, report: ReportRow) -> Report:
    return _heading(report, outdated=any(map(desk.news_of, report.items)))


def report_detail(desk: NewsDesk, report: ReportRow) -> ReportDetail:
    items = tuple(item_view(desk, item) for item in report.items)
    heading = _heading(report, outdated=any(item.news for item in items))
    return ReportDetail(**dict(heading), items=items)


def _heading(report: ReportRow, *, outdated: bool) -> Report:
    return Report(
        id=report.id,
        name=report.name,
        description=report.description,
        owner=report.owner.name,
        imported_from=report.imported_from,
        created_at=report.created_at,
        item_count=len(report.items),
        outdated=outdated,
    )
