# SPDX-License-Identifier: Apache-2.0
"""Single files and bundles. Matplotlib is slow to import, so publishing is loaded on first use."""

import tempfile
from collections.abc import Generator
from functools import partial
from typing import IO, Any

from fastapi import APIRouter, Response

from boardyard_backend.accounts.access import PEOPLE_ONLY
from boardyard_backend.analysis import answer
from boardyard_backend.context import Backend, Reading, TheBackend, require
from boardyard_backend.downloads import Download
from boardyard_backend.results.sources import freeze
from boardyard_backend.store.tables import CampaignRow
from boardyard_schemas.analysis.reports import FrozenItem, FrozenReport, Template
from boardyard_schemas.analysis.requests import FileRequest, NewItem, Source
from boardyard_schemas.names import Id
from boardyard_schemas.problems import BadInputError

router = APIRouter(tags=["results"], dependencies=PEOPLE_ONLY)

AS_A_FILE: dict[str, Any] = {
    "response_class": Response,
    "responses": {200: {"content": {"application/octet-stream": {}}}},
}


@router.post("/results/file", **AS_A_FILE)
def export_file(asked: FileRequest, session: Reading, backend: TheBackend) -> Response:
    from boardyard_backend.publishing.files import MEDIA_TYPES, render

    content = render(freeze(backend, session, asked), asked.format, asked.template)
    disposition = f'attachment; filename="{asked.name}.{asked.format}"'
    return Response(content, 200, {"Content-Disposition": disposition}, MEDIA_TYPES[asked.format])


@router.get("/campaigns/{campaign_id}/bundle.zip", **AS_A_FILE)
def export_campaign_bundle(
    campaign_id: Id,
    session: Reading,
    backend: TheBackend,
    template: Template = "acm",
    anonymous: bool = False,
) -> Response:
    """Of its default exhibits. One that its runs cannot make is left out, and said to be."""
    campaign = require(session, CampaignRow, campaign_id)
    exhibits = campaign.report.summary.exhibits if campaign.report else {}
    source = Source(campaigns=(campaign_id,))
    items: list[FrozenItem] = []
    left_out = []
    for name, exhibit in exhibits.items():
        try:
            item = freeze(backend, session, NewItem(name=name, source=source, exhibit=exhibit))
            answer(exhibit, item.data)
        except BadInputError as error:
            left_out.append(f"{name} is left out. {error.problems[0].message}")
        else:
            items.append(item)
    report = FrozenReport(
        name=campaign.spec.name,
        description="\n".join([*left_out, campaign.spec.description]).strip()[:2000],
        author=campaign.owner.name,
        items=tuple(items),
    )
    return bundle_download(backend, report, template, anonymous=anonymous)


def bundle_download(
    backend: Backend, report: FrozenReport, template: Template, *, anonymous: bool
) -> Download:
    """It is made whole first, so that a fault is an error and not half a file."""
    from boardyard_backend.publishing.bundles import write_bundle

    file = tempfile.TemporaryFile(dir=backend.settings.home)  # noqa: SIM115 (closed by _pieces)
    try:
        write_bundle(report, template, anonymous=anonymous, target=file)
    except BaseException:
        file.close()
        raise
    name = "bundle" if anonymous else report.name.replace("/", "-")
    return Download(_pieces(file), f"{name}.zip", "application/zip")


def _pieces(file: IO[bytes]) -> Generator[bytes]:
    with file:
        file.seek(0)
        yield from iter(partial(file.read, 1 << 20), b"")
