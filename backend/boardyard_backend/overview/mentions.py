# SPDX-License-Identifier: Apache-2.0
"""Each kind of thing in a line, for the overview and for search."""

from boardyard_backend.farm.boards import FarmBoard
from boardyard_backend.store.build_tables import BuildRow
from boardyard_backend.store.result_tables import ReportRow
from boardyard_backend.store.schedule_tables import ScheduleRow
from boardyard_backend.store.tables import ArtifactRow, CampaignRow, ImageRow, RunRow
from boardyard_backend.text import one_line
from boardyard_schemas.campaigns.matrix import cell_label
from boardyard_schemas.overview import Mention

_LONGEST_FACT = 200


def facts(*each: str | None) -> str:
    return " · ".join(one_line(fact, _LONGEST_FACT) for fact in each if fact)


def of_board(board: FarmBoard) -> Mention:
    detail = facts(board.state, f"{board.kind} on {board.host}", board.reason)
    return Mention(subject="board", key=board.name, title=board.name, detail=detail)


def of_campaign(campaign: CampaignRow) -> Mention:
    return Mention(
        subject="campaign",
        key=str(campaign.id),
        title=f"{campaign.spec.name} #{campaign.id}",
        detail=facts(campaign.state, campaign.spec.experiment, campaign.owner.name),
        at=campaign.finished_at or campaign.created_at,
    )


def of_run(run: RunRow) -> Mention:
    last = run.attempts[-1] if run.attempts else None
    return Mention(
        subject="run",
        key=str(run.id),
        title=f"Run {run.id} of {run.stage.campaign.spec.name}",
        detail=facts(run.state, cell_label(run.cell), last.message if last else None),
        at=(last.finished_at or last.started_at) if last else None,
    )


def of_artifact(artifact: ArtifactRow) -> Mention:
    summary = artifact.contents.summary if artifact.contents else None
    return Mention(
        subject="recording" if artifact.kind == "recording" else "trace",
        key=str(artifact.id),
        title=artifact.name,
        detail=facts(
            summary.device if summary else None,
            f"kept by run {artifact.attempt.run_id}" if artifact.attempt else None,
            f"imported by {artifact.importer.name}" if artifact.importer else None,
        ),
        at=artifact.created_at,
    )


def of_image(image: ImageRow) -> Mention:
    return Mention(
        subject="image",
        key=f"{image.name}/{image.digest}",
        title=image.name,
        detail=facts(image.digest[:12], image.owner.name),
        at=image.created_at,
    )


def of_build(build: BuildRow) -> Mention:
    return Mention(
        subject="build",
        key=str(build.id),
        title=f"{build.image_name} #{build.id}",
        detail=facts(build.state, build.message),
        at=build.finished_at or build.created_at,
    )


def of_report(report: ReportRow) -> Mention:
    return Mention(
        subject="report",
        key=str(report.id),
        title=report.name,
        detail=facts(report.owner.name, report.description),
        at=report.created_at,
    )


def of_schedule(schedule: ScheduleRow) -> Mention:
    return Mention(
        subject="schedule",
        key=str(schedule.id),
        title=schedule.spec.name,
        detail=facts(schedule.rules.cron, schedule.owner.name),
        at=schedule.created_at,
    )
