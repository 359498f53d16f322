# SPDX-License-Identifier: Apache-2.0
"""Saves a campaign's results into a folder."""

from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from boardyard_schemas.campaigns.status import Campaign, CampaignResults
from boardyard_schemas.client import Client
from boardyard_schemas.listings import Page
from boardyard_schemas.problems import BadInputError, suggest
from boardyard_schemas.runs import RunDetail

TABLES = ("results.json", "runs.csv", "summary.csv")


def find_campaign(client: Client, id_or_name: str) -> Campaign:
    """A name means the newest campaign of that name."""
    campaigns = list(_campaigns(client))
    matches = [campaign for campaign in campaigns if str(campaign.id) == id_or_name]
    matches += [campaign for campaign in campaigns if campaign.name == id_or_name]
    if not matches:
        names = {campaign.name for campaign in campaigns}
        fix = suggest(id_or_name, names) if names else "This lab has run none yet."
        raise BadInputError.at((), f"There is no campaign '{id_or_name}'.", fix)
    return matches[0]


def export_tables(client: Client, campaign_id: int, folder: Path) -> Iterator[Path]:
    for name in TABLES:
        client.download(f"/campaigns/{campaign_id}/{name}", folder / name)
        yield folder / name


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


def _campaigns(client: Client) -> Iterator[Campaign]:
    offset = 0
    while items := client.get("/campaigns", Page[Campaign], offset=offset, limit=1000).items:
        yield from items
        offset += len(items)
