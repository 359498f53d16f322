# SPDX-License-Identifier: Apache-2.0
"""`boardyard run`."""

from typing import Annotated

import typer

from boardyard.commands.parameters import AsJson
from boardyard_schemas.problems import BadInputError

app = typer.Typer()


@app.command()
def run(
    file: Annotated[str, typer.Argument(help="A campaign file, or a shipped campaign's name.")],
    as_json: AsJson = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Only say how many runs, how long and how large.")
    ] = False,
    trial: Annotated[bool, typer.Option("--trial", help="Run only the first cell, once.")] = False,
    extend: Annotated[
        str | None,
        typer.Option(metavar="CAMPAIGN", help="Add the file's new cells and repeats to this one."),
    ] = None,
) -> None:
    """Run a campaign, on the configured lab or else on a private one.

    Exits 1 unless every run passed and every `expect` bound holds.
    """
    from boardyard.campaigns.file import CampaignFile
    from boardyard.campaigns.finding import find_campaign
    from boardyard.campaigns.forecast import forecast_text
    from boardyard.campaigns.progress import follow
    from boardyard.campaigns.report import exit_with_report
    from boardyard.connection import configured_lab, connect, whole_lab
    from boardyard_workers.catalog import describe_experiments

    if dry_run + trial + (extend is not None) > 1:
        raise BadInputError.at(
            (), "--dry-run, --trial and --extend do not go together.", "Give one."
        )
    campaign = CampaignFile(file)
    if configured_lab() is None:
        campaign.check(describe_experiments())  # before a lab is started in vain
    with connect(otherwise=whole_lab) as client:
        if dry_run:
            found = campaign.forecast(client)
            print(found.model_dump_json(indent=2) if as_json else forecast_text(found))
            return
        if extend is None:
            launched = campaign.launch(client, trial=trial)
        else:
            launched = campaign.extend(client, find_campaign(client, extend).id)
        results = follow(client, launched.id)
    exit_with_report(results, as_json=as_json)
