# SPDX-License-Identifier: Apache-2.0
"""`boardyard campaign`: changing one that has been launched."""

from typing import Annotated

import typer

from boardyard.commands.parameters import AsJson, CampaignName

app = typer.Typer(help="Change a campaign that has been launched.", no_args_is_help=True)


@app.command()
def pause(campaign: CampaignName) -> None:
    """Start no more of its runs. Those under way go on."""
    _tell(campaign, "pause", "is paused")


@app.command()
def resume(campaign: CampaignName) -> None:
    """Go on after a pause."""
    _tell(campaign, "resume", "may go on")


@app.command()
def cancel(campaign: CampaignName) -> None:
    """Stop its runs. Finished ones keep their results."""
    _tell(campaign, "cancel", "will run no more")


@app.command()
def rerun(
    campaign: CampaignName,
    cancelled: Annotated[bool, typer.Option("--cancelled", help="Cancelled runs too.")] = False,
    as_json: AsJson = False,
) -> None:
    """Run again the runs that ended failed, invalid or error, and follow them as `run` does."""
    from boardyard.campaigns.finding import find_campaign
    from boardyard.campaigns.progress import follow
    from boardyard.campaigns.report import exit_with_report
    from boardyard.connection import connect, whole_lab
    from boardyard_schemas.campaigns.status import Rerun
    from boardyard_schemas.runs import RunState

    request = Rerun(states=(*Rerun().states, RunState.CANCELLED)) if cancelled else Rerun()
    with connect(otherwise=whole_lab) as client:
        campaign_id = find_campaign(client, campaign).id
        client.tell("POST", f"/campaigns/{campaign_id}/rerun", request)
        results = follow(client, campaign_id)
    exit_with_report(results, as_json=as_json)


def _tell(campaign: str, action: str, outcome: str) -> None:
    from boardyard.campaigns.finding import find_campaign
    from boardyard.connection import api_only, connect

    with connect(otherwise=api_only) as client:
        campaign_id = find_campaign(client, campaign).id
        client.tell("POST", f"/campaigns/{campaign_id}/{action}")
    print(f"Campaign {campaign_id} {outcome}.")
