# SPDX-License-Identifier: Apache-2.0
"""`boardyard export`."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import boardyard
from boardyard.commands.exhibit_flags import Campaigns, ExhibitFlags, with_exhibit_flags
from boardyard.commands.parameters import flag
from boardyard.terminal import printable, say
from boardyard_lab.errors import LabError
from boardyard_schemas.problems import BadInputError

if TYPE_CHECKING:
    from boardyard import Display, Report, Results

app = typer.Typer()


class Paper(StrEnum):
    ACM = "acm"
    IEEE = "ieee"
    USENIX = "usenix"


@app.command()
@with_exhibit_flags
def export(
    flags: ExhibitFlags,
    campaigns: Campaigns = None,
    out: Annotated[
        Path | None, typer.Option(help="A folder; or for one exhibit, a file such as fig.pdf.")
    ] = None,
    bundle: Annotated[Path | None, typer.Option(help="Write it as this zip.")] = None,
    report: Annotated[str | None, typer.Option(help="This report, in place of campaigns.")] = None,
    template: Annotated[Paper, typer.Option(help="Whose column widths.")] = Paper.ACM,
    anonymous: Annotated[bool, flag("--anonymous", "For blind review.")] = False,
    artifacts: Annotated[bool, flag("--artifacts", "Logs, traces and files too.")] = False,
    fail_if_outdated: Annotated[
        bool, flag("--fail-if-outdated", "Exit 1 if the lab has newer data than the report.")
    ] = False,
    force: Annotated[bool, flag("--force", "Overwrite files that it did not write.")] = False,
) -> None:
    """Write tables, figures and data, and print the paths that changed.

    Of campaigns, it writes the default exhibits, or else the one that the flags describe.
    """
    from boardyard.results.arguments import Request, results_of, the_lab, warn_of_unfinished

    one = flags != ExhibitFlags()
    to_file = out is not None and _names_a_file(out)
    _refuse(
        (not (out or bundle), "--out", "There is nowhere to write.", "Give it, or --bundle."),
        (report and campaigns, "--report", "This takes no campaign.", "Give one or the other."),
        (report and not flags.only_name, "--report", _FROZEN, "Change it with 'report add'."),
        (fail_if_outdated and not report, "--fail-if-outdated", _FOR_REPORTS, "Remove it."),
        (to_file and not one, "--out", "A file holds one exhibit.", "Give --name or --metric."),
        (to_file and (bundle or anonymous), "--out", _FOR_FOLDERS, "Give a folder."),
        (out and out.suffix == ".zip", "--out", "This is for a folder.", "Use --bundle."),
        (artifacts and (one or report or anonymous or not out), "--artifacts", _RAW, "Remove it."),
    )
    request = Request(flags)
    subject: Results | Report | Display
    with the_lab() as lab:
        if report is None:
            results = results_of(lab, campaigns)
            subject = request.of(results) if one else results
            warn_of_unfinished(lab, campaigns or [])
        else:
            subject = _of_report(lab.report(report), flags.name, strict=fail_if_outdated)
        if to_file and out and isinstance(subject, boardyard.Display):
            written = subject.save(out, template.value)
        else:
            written = subject.export(
                out, bundle=bundle, template=template.value, anonymous=anonymous, force=force
            )
        _list(written)
        if artifacts and out:
            for campaign in campaigns or ():
                _list(lab.save_artifacts(campaign, out))


_OTHER_ENDINGS = (".eps", ".pgf", ".jpg", ".xlsx", ".docx", ".tsv", ".txt", ".md", ".html")
_FROZEN = "A report's items are frozen, so only --name goes with this."
_FOR_REPORTS = "Only a report can be outdated."
_FOR_FOLDERS = "A single file goes with neither --bundle nor --anonymous."
_RAW = "This is for whole campaigns, written to --out, and not anonymously."


def _names_a_file(out: Path) -> bool:
    """Whoever asks for fig.eps wants to hear that there is none, not a folder of that name."""
    from boardyard.results.exports import format_of

    return not out.is_dir() and bool(format_of(out) or out.suffix.lower() in _OTHER_ENDINGS)


def _list(paths: list[Path]) -> None:
    for path in paths:
        print(printable(str(path)))


def _refuse(*rules: tuple[object, str, str, str]) -> None:
    for broken, name, message, fix in rules:
        if broken:
            raise BadInputError.at((name,), message, fix)


def _of_report(report: "Report", item: str | None, *, strict: bool) -> "Report | Display":
    from boardyard.results.news import news_text, refresh_command

    outdated = {name: news for name, news in report.news().items() if item in (None, name)}
    if outdated:
        lines = [
            f"The lab has newer data than the report '{report.name}':",
            *(f"  {name}: {news_text(news)}" for name, news in outdated.items()),
            f"To take it in, run: {refresh_command(report.name, outdated.values())}",
        ]
        if strict:
            raise LabError("\n".join(lines))
        say("Warning: " + "\n".join(lines))
    return report if item is None else report[item]
