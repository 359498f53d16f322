# SPDX-License-Identifier: Apache-2.0
"""Follows a campaign to its end."""

import time
from contextlib import suppress

from boardyard.campaigns.forecast import roughly
from boardyard.terminal import StatusLines, say, status_lines
from boardyard_lab.deadline import Deadline
from boardyard_schemas.campaigns.status import CampaignDetail, CampaignResults
from boardyard_schemas.client import Client
from boardyard_schemas.listings import Page
from boardyard_schemas.runs import Run, RunDetail, RunState
from boardyard_workers.patience import patiently

POLL_S = 0.4
CANCEL_WAIT_S = 15


def follow(client: Client, campaign_id: int) -> CampaignResults:
    """Shows progress until the campaign ends. Ctrl-C cancels it."""
    try:
        _watch(client, campaign_id, None)
    except KeyboardInterrupt:
        say(f"Cancelling campaign {campaign_id}.")
        client.tell("POST", f"/campaigns/{campaign_id}/cancel")
        with suppress(KeyboardInterrupt):
            _watch(client, campaign_id, Deadline(CANCEL_WAIT_S))
    return client.get(f"/campaigns/{campaign_id}/results.json", CampaignResults)


def _watch(client: Client, campaign_id: int, deadline: Deadline | None) -> None:
    running: set[int] = set()
    with status_lines() as lines:
        while not patiently(lambda: _show(client, campaign_id, running, lines)):
            if deadline and deadline.expired:
                return
            time.sleep(POLL_S)


def _show(client: Client, campaign_id: int, running: set[int], lines: StatusLines) -> bool:
    """Updates the lines and `running`, and says whether the campaign has ended."""
    campaign = client.get(f"/campaigns/{campaign_id}", CampaignDetail)
    runs = client.get(f"/campaigns/{campaign_id}/runs", Page[Run], state=RunState.RUNNING).items
    for run_id in running - {run.id for run in runs}:
        run = client.get(f"/runs/{run_id}", RunDetail)
        retried = run.state is RunState.QUEUED
        lines.finish(f"Run {run_id}", f"will be retried. {run.message}" if retried else run.state)
        running.remove(run_id)
    _show_builds(campaign, lines)
    if campaign.state.ended:
        return True
    ended = sum(count for state, count in campaign.run_counts.items() if state.ended)
    total = sum(campaign.run_counts.values())
    status = f"{campaign.state}, {ended} of {total} runs ended"
    if campaign.remaining_s is not None and total > 1:
        status += f", about {roughly(campaign.remaining_s)} left"
    elif not runs:
        path = f"/campaigns/{campaign_id}/runs"
        for waiting in client.get(path, Page[Run], state=RunState.QUEUED, limit=1).items:
            status += f". {waiting.waiting}"
    lines.show(f"Campaign {campaign_id}", status)
    for running_run in runs:
        running.add(running_run.id)
        where = f" (on {running_run.board})" if running_run.board else ""
        lines.show(f"Run {running_run.id}", f"{running_run.step or 'Starting'}{where}")
    return False


def _show_builds(campaign: CampaignDetail, lines: StatusLines) -> None:
    for build in campaign.builds:
        subject = f"Build {build.id} of {build.image}"
        if not build.state.ended:
            lines.show(subject, build.step or "Starting")
        elif lines.is_shown(subject):
            lines.finish(subject, build.state)
