# SPDX-License-Identifier: Apache-2.0
"""Saves a campaign's results into a folder."""

from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import TypeVar

from pydantic import TypeAdapter

from boardyard.terminal import say
from boardyard_schemas.campaigns.status import Campaign, CampaignResults
from boardyard_schemas.client import Client
from boardyard_schemas.listings import Page
from boardyard_schemas.problems import BadInputError, suggest
from boardyard_schemas.runs import RunDetail
from boardyard_schemas.storage import RemovedArtifact
from boardyard_schemas.units import counted

TABLES = ("results.json", "runs.csv", "summary.csv")
REMOVED = "removed.json"

_T = TypeVar("_T")


def find_campaign(client: Client, id_or_name: str) -> Campaign:
    """A name means the newest campaign of that name."""
    campaigns = list(_every(client, "/campaigns", Page[Campaign]))
    matches = [campaign for campaign in campaigns if str(campaign.id) == id_or_name]
    matches += [campaign for campaign in campaigns if campaign.name == id_or_name]
    if not matches:
        names = {campaign.name for campaign in campaigns}
        fix = suggest(id_or_name, names) if names else "This lab has run none yet."
        raise BadInputError.at((), f"There is no campaign '{id_or_name}'.", fix)
    return matches[0]


def export_tables(client: Client, campaign_id: int, folder: Path) -> Iterator[Path]:
    """All three or none, so that they never disagree."""
    with TemporaryDirectory(dir=folder, prefix=".") as drafts:
        for name in TABLES:
            client.download(f"/campaigns/{campaign_id}/{name}", Path(drafts, name))
        written = [Path(drafts, name).replace(folder / name) for name in TABLES]
    yield from written


def export_artifacts(client: Client, campaign_id: int, folder: Path) -> Iterator[Path]:
    """The finished logs, traces and files of each run's last attempt."""
    for run in client.get(f"/campaigns/{campaign_id}/results.json", CampaignResults).runs:
        attempts = client.get(f"/runs/{run.id}", RunDetail).attempts
        for artifact in attempts[-1].artifacts if attempts else ():
            if artifact.sha256:
                # A board chose the name, so it must not lead out of the folder.
                steps = [
                    s for s in PurePosixPath(artifact.name).parts if s not in ("..", "/", "//")
                ]
                inside = "files" if artifact.kind == "file" else ""
                path = folder.joinpath(f"run-{run.id}", inside, *steps or [str(artifact.id)])
                path.parent.mkdir(parents=True, exist_ok=True)
                client.download(f"/artifacts/{artifact.id}", path, artifact.sha256)
                yield path
    listed = _every(client, "/removed-artifacts", Page[RemovedArtifact], campaign_id=campaign_id)
    if removed := list(listed):
        with TemporaryDirectory(dir=folder, prefix=".") as drafts:
            draft = Path(drafts, REMOVED)
            draft.write_bytes(TypeAdapter(list[RemovedArtifact]).dump_json(removed, indent=2))
            draft.replace(folder / REMOVED)
        say(f"Clean-up has removed {counted(len(removed), 'file')}, which {REMOVED} lists.")
        yield folder / REMOVED


def _every(client: Client, path: str, page: type[Page[_T]], **query: int) -> Iterator[_T]:
    offset = 0
    while items := client.get(path, page, offset=offset, limit=1000, **query).items:
        yield from items
        offset += len(items)
