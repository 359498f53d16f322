# SPDX-License-Identifier: Apache-2.0
"""Saves the logs, traces and files of a campaign's runs into a folder."""

from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from pydantic import TypeAdapter

from boardyard.campaigns.finding import every
from boardyard.results.folders import digest_of, write_all
from boardyard.terminal import say
from boardyard_schemas.campaigns.status import CampaignResults
from boardyard_schemas.client import Client
from boardyard_schemas.listings import Page
from boardyard_schemas.runs import RunDetail
from boardyard_schemas.storage import RemovedArtifact
from boardyard_schemas.units import counted

REMOVED = "removed.json"


def export_artifacts(client: Client, campaign_id: int, folder: Path) -> Iterator[Path]:
    """The finished logs, traces and files of each run's last attempt, unless they are there."""
    for run in client.get(f"/campaigns/{campaign_id}/results.json", CampaignResults).runs:
        attempts = client.get(f"/runs/{run.id}", RunDetail).attempts
        for artifact in attempts[-1].artifacts if attempts else ():
            if artifact.sha256:
                # A board chose the name, so it must not lead out of the folder.
                steps = [
                    s for s in PurePosixPath(artifact.name).parts if s not in ("..", "/", "//")
                ]
                inside = "files" if artifact.kind in ("file", "recording") else ""
                path = folder.joinpath(f"run-{run.id}", inside, *steps or [str(artifact.id)])
                if digest_of(path) != artifact.sha256:
                    path.parent.mkdir(parents=True, exist_ok=True)
                    client.download(f"/artifacts/{artifact.id}", path, artifact.sha256)
                    yield path
    listed = every(client, "/removed-artifacts", Page[RemovedArtifact], campaign_id=campaign_id)
    if removed := list(listed):
        say(f"Clean-up has removed {counted(len(removed), 'file')}, which {REMOVED} lists.")
        text = TypeAdapter(list[RemovedArtifact]).dump_json(removed, indent=2)
        yield from write_all({folder / REMOVED: text})
