# SPDX-License-Identifier: Apache-2.0
"""What a campaign's policies ask of a run that follows another on the same boards."""

from boardyard_backend.store.tables import AttemptRow, RunRow
from boardyard_schemas.campaigns.matrix import identity
from boardyard_schemas.campaigns.spec import CampaignSpec
from boardyard_schemas.dispatch import Start


def shares_boards(spec: CampaignSpec) -> bool:
    return spec.reboot != "run" or spec.reflash != "boot"


def same_cell(previous: AttemptRow, run: RunRow) -> bool:
    return identity(previous.run.cell) == identity(run.cell)


def start_after(previous: AttemptRow | None, run: RunRow) -> Start:
    """`previous` has passed, under the same lease."""
    if previous is None or previous.boot is None:
        return "flash"
    spec = run.stage.campaign.spec
    shares = spec.reboot == "needed" or (spec.reboot == "cell" and same_cell(previous, run))
    if shares and (spec.runs_per_boot is None or previous.boot.position < spec.runs_per_boot):
        return "running"
    return "boot" if spec.reflash == "needed" else "flash"


def warm_ups_after(previous: AttemptRow | None, run: RunRow) -> int:
    warm = previous and start_after(previous, run) == "running" and same_cell(previous, run)
    return 0 if warm else run.stage.campaign.spec.warm_up
