# SPDX-License-Identifier: Apache-2.0
"""`boardyard run` and `boardyard export`."""

from pathlib import Path
from typing import Annotated

import typer

from boardyard.terminal import say
from boardyard_schemas.problems import BadInputError

app = typer.Typer()

AsJson = Annotated[bool, typer.Option("--json", help="Print only JSON on stdout.")]


@app.command()
def run(
    file: Annotated[str, typer.Argument(help="A campaign file, or a shipped campaign's name.")],
    as_json: AsJson = False,
) -> None:
    """Run a campaign, on the configured lab or else on a private one.

    Exits 1 unless every run passed and every `expect` bound holds.
    """
    from boardyard.campaigns.file import CampaignFile
    from boardyard.campaigns.progress import follow
    from boardyard.campaigns.report import print_report, shortfalls
    from boardyard.connection import configured_lab, connect, whole_lab
    from boardyard_schemas.campaigns.status import CampaignResults, CampaignState
    from boardyard_workers.catalog import describe_experiments

    campaign = CampaignFile(file)
    if configured_lab() is None:
        campaign.check(describe_experiments())  # before a lab is started in vain
    with connect(otherwise=whole_lab) as client:
        campaign_id = campaign.launch(client).id
        follow(client, campaign_id)
        results = client.get(f"/campaigns/{campaign_id}/results.json", CampaignResults)
    if as_json:
        print(results.model_dump_json(indent=2))
        for line in shortfalls(results):
            say(line)
    else:
        print_report(results)
    raise typer.Exit(0 if results.state is CampaignState.PASSED else 1)


@app.command()
def export(
    campaign: Annotated[str, typer.Argument(help="An id, or a name for the newest of that name.")],
    out: Annotated[Path, typer.Option(help="The folder to write to.")],
    artifacts: Annotated[
        bool, typer.Option("--artifacts", help="Logs, traces and files too.")
    ] = False,
) -> None:
    """Write a campaign's results as CSV and JSON, and print the paths."""
    from boardyard.campaigns.export import export_artifacts, export_tables, find_campaign
    from boardyard.connection import api_only, connect

    with connect(otherwise=api_only) as client:
        found = find_campaign(client, campaign)
        try:
            out.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            message = f"Cannot make this folder: {error.strerror}."
            raise BadInputError.at((), message, "Give another --out.", str(out)) from error
        if not found.state.ended:
            say(f"Campaign {found.id} is still {found.state}, so these results are partial.")
        for path in export_tables(client, found.id, out):
            print(path)
        for path in export_artifacts(client, found.id, out) if artifacts else ():
            print(path)
