# SPDX-License-Identifier: Apache-2.0
"""`boardyard report`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from boardyard.commands.exhibit_flags import Campaigns, ExhibitFlags, with_exhibit_flags
from boardyard.commands.parameters import AsJson
from boardyard.terminal import aligned, printable, say
from boardyard_schemas.problems import BadInputError
from boardyard_schemas.units import counted

if TYPE_CHECKING:
    from boardyard import Display, Lab, Report

app = typer.Typer(help="Keep tables and figures, frozen to their runs.", no_args_is_help=True)

ReportName = Annotated[str, typer.Argument(help="Its id or name.")]
ItemNames = Annotated[list[str] | None, typer.Argument(metavar="[ITEM]...", help="Their names.")]


@app.command("list")
def list_reports(as_json: AsJson = False) -> None:
    """The lab's reports, newest first."""
    from pydantic import TypeAdapter

    from boardyard.results.arguments import the_lab
    from boardyard_schemas.analysis import requests

    with the_lab() as lab:
        reports = lab.reports()
    if as_json:
        print(TypeAdapter(list[requests.Report]).dump_json(reports, indent=2).decode())
        return
    rows = [["Id", "Name", "Owner", "Items", "Data"]]
    for each in reports:
        state = "outdated" if each.outdated else "current"
        state = state if each.imported_from is None else "imported"
        rows.append([str(each.id), each.name, each.owner, str(each.item_count), state])
    print(aligned(rows, left=5))


@app.command()
def show(
    report: ReportName,
    item: Annotated[str | None, typer.Argument(help="Print this item's cells.")] = None,
    as_json: AsJson = False,
) -> None:
    """A report's items, and what is newer in the lab."""
    from boardyard.results.arguments import the_lab
    from boardyard.results.news import news_text

    with the_lab() as lab:
        found = lab.report(report)
        if item is not None:
            print(found[item].answer.model_dump_json(indent=2) if as_json else found[item])
            return
        detail = found.detail()
    if as_json:
        print(detail.model_dump_json(indent=2))
        return
    rows = [["Item", "Kind", "Campaigns", "Runs", "Frozen", "Newer in the lab"]]
    for each in detail.items:
        campaigns = ",".join(map(str, each.campaigns)) or "another lab's"
        frozen, news = f"{each.frozen_at:%Y-%m-%d %H:%M %z}", each.news and news_text(each.news)
        rows.append([each.name, each.exhibit.kind, campaigns, str(each.runs), frozen, news or ""])
    heading = f"Report {detail.id}: {detail.name}, by {detail.imported_from or detail.owner}"
    print(printable("\n".join(filter(None, [heading, detail.description]))))
    print(aligned(rows, left=6))


@app.command()
@with_exhibit_flags
def add(
    flags: ExhibitFlags,
    report: Annotated[str, typer.Argument(help="Its id or name. A new name makes a new report.")],
    campaigns: Campaigns,
    replace: Annotated[bool, typer.Option("--replace", help="If the name is taken.")] = False,
) -> None:
    """Freeze the exhibit that the flags describe; or with no flags, the default exhibits."""
    from boardyard.results.arguments import Request, results_of, the_lab, warn_of_unfinished

    request = Request(flags)
    with the_lab() as lab:
        results = results_of(lab, campaigns)
        if flags == ExhibitFlags():
            displays = [results.default(name) for name in results.defaults() or [""]]
        else:
            displays = [request.of(results)]
        warn_of_unfinished(lab, campaigns or [])
        found = _found_or_made(lab, report)
        if not replace:
            _check_names_are_free(found, displays)
        for display in displays:
            found.add(display.name, display, replace=replace)
            print(printable(f"Froze {display.name} in report {found.id} ({found.name})."))


@app.command()
def refresh(
    report: ReportName,
    items: ItemNames = None,
    newer_campaigns: Annotated[
        bool, typer.Option("--newer-campaigns", help="Move on to later campaigns of the same name.")
    ] = False,
) -> None:
    """Freeze these items again, or else all of which the lab has newer data."""
    from boardyard.results.arguments import the_lab

    with the_lab() as lab:
        found = lab.report(report)
        later = any(news.campaigns for news in found.news().values())
        refreshed = found.refresh(*items or (), newer_campaigns=newer_campaigns)
    print(f"Refreshed {', '.join(refreshed) or 'nothing'}.")
    if later and not newer_campaigns:
        say("Later campaigns were passed over. To move on, name items and add --newer-campaigns.")


@app.command()
def remove(
    report: ReportName,
    items: ItemNames = None,
    whole: Annotated[bool, typer.Option("--all", help="Delete the whole report.")] = False,
) -> None:
    """Remove items, or the report. Their campaigns stay."""
    from boardyard.results.arguments import the_lab

    if whole == bool(items):
        raise BadInputError.at((), "This needs items, or else --all.", "Give one or the other.")
    with the_lab() as lab:
        found = lab.report(report)
        if items:
            found.remove(*items)
        else:
            found.delete()
    print(f"Removed {', '.join(items or [f'report {found.id}'])}.")


@app.command("import")
def import_bundle(
    bundle: Annotated[Path, typer.Argument(help="A zip that a lab exported.")],
    name: Annotated[str | None, typer.Option(help="In place of its own.")] = None,
) -> None:
    """Make a report of another lab's bundle."""
    from boardyard.results.arguments import the_lab

    with the_lab() as lab:
        report = lab.import_report(bundle, name)
        count = counted(len(list(report)), "item")
    print(printable(f"Imported {count} as report {report.id} ({report.name})."))


def _found_or_made(lab: "Lab", report: str) -> "Report":
    if report.isdecimal() or any(each.name == report for each in lab.reports()):
        return lab.report(report)
    return lab.create_report(report)


def _check_names_are_free(report: "Report", displays: list["Display"]) -> None:
    taken = set(report)
    if name := next((display.name for display in displays if display.name in taken), None):
        message = f"The report '{report.name}' has an item '{name}' already."
        raise BadInputError.at(("name",), message, "Give another, or add --replace.")
