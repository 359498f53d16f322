# SPDX-License-Identifier: Apache-2.0
"""`boardyard schedule`."""

from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from boardyard.commands.parameters import AsJson
from boardyard.terminal import console, printable
from boardyard_schemas.problems import BadInputError, validated

if TYPE_CHECKING:
    from boardyard_schemas.schedules import Watch

app = typer.Typer(help="Launch campaigns by the clock.", no_args_is_help=True)

_TIME = "%a %Y-%m-%d %H:%M %z"


class Overlap(StrEnum):
    SKIP = "skip"
    RUN = "run"


class Missed(StrEnum):
    SKIP = "skip"
    RUN_ONCE = "run-once"


@app.command()
def add(
    file: Annotated[str, typer.Argument(help="A campaign file, or a shipped campaign's name.")],
    cron: Annotated[str, typer.Option(help="Such as '30 2 * * mon-fri'.")],
    zone: Annotated[str, typer.Option(help="Such as Europe/Berlin.")] = "UTC",
    overlap: Annotated[
        Overlap, typer.Option(help="If an earlier campaign has not ended.")
    ] = Overlap.SKIP,
    missed: Annotated[Missed, typer.Option(help="If the lab was down.")] = Missed.RUN_ONCE,
    pin_image: Annotated[
        bool, typer.Option("--pin-image", help="Keep today's image when a newer one comes.")
    ] = False,
    watch: Annotated[
        list[str] | None,
        typer.Option(
            metavar="FIGURE[:LIMIT]",
            help="Flag a change: size:+10% a rise, rate:-2% a fall. Repeatable.",
        ),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Schedule a campaign, and print its next times. It fires while the lab is up."""
    from boardyard.campaigns.file import CampaignFile
    from boardyard.connection import api_only, connect
    from boardyard_schemas.schedules import ScheduleRules

    campaign = CampaignFile(file)
    rules = validated(
        ScheduleRules,
        cron=cron,
        zone=zone,
        overlap=overlap.value,
        missed=missed.value,
        image="pinned" if pin_image else "newest",
        watch=tuple(map(_read_watch, watch or ())),
    )
    with connect(otherwise=api_only) as client:
        schedule = campaign.schedule(client, rules)
    if as_json:
        print(schedule.model_dump_json(indent=2))
        return
    print(printable(f"Schedule {schedule.id}: {schedule.in_words}, {rules.zone}. Next:"))
    for time in schedule.next_times:
        print(f"  {time:{_TIME}}")


@app.command("list")
def list_schedules(as_json: AsJson = False) -> None:
    """The lab's schedules, newest first."""
    from pydantic import TypeAdapter
    from rich.table import Table

    from boardyard.connection import api_only, connect
    from boardyard_schemas.schedules import Schedule

    with connect(otherwise=api_only) as client:
        schedules = client.get("/schedules", list[Schedule])
    if as_json:
        print(TypeAdapter(list[Schedule]).dump_json(schedules, indent=2).decode())
        return
    table = Table("Id", "Name", "When", "Next", "Last", "Flags", box=None)
    for schedule in schedules:
        table.add_row(
            str(schedule.id),
            printable(schedule.name),
            printable(f"{schedule.rules.cron} {schedule.rules.zone}"),
            f"{schedule.next_times[0]:{_TIME}}" if schedule.next_times else "paused",
            schedule.last_state,
            str(schedule.flags),
        )
    console().print(table)


@app.command()
def remove(schedule: Annotated[int, typer.Argument(help="Its id.")]) -> None:
    """Delete a schedule and its history. Its campaigns stay."""
    from boardyard.connection import api_only, connect

    with connect(otherwise=api_only) as client:
        client.tell("DELETE", f"/schedules/{schedule}")
    print(f"Schedule {schedule} is deleted.")


def _read_watch(text: str) -> "Watch":
    from boardyard_schemas.schedules import Watch

    figure, colon, limit = text.rpartition(":")
    if not colon or text.endswith("]"):  # a cell's values may hold colons
        return validated(Watch, figure=text)
    try:
        size = abs(float(limit.removesuffix("%")))
    except ValueError as error:
        fix = "Give it as size:+10%, size:-10% or size:10%."
        raise BadInputError.at(("--watch",), f"'{limit}' is no percentage.", fix) from error
    if limit.startswith(("+", "-")):
        return validated(
            Watch, figure=figure, worse="higher" if limit[0] == "+" else "lower", tolerance_pct=size
        )
    return validated(Watch, figure=figure, tolerance_pct=size)
