# SPDX-License-Identifier: Apache-2.0
"""`boardyard trace`. Only `import` needs a lab."""

from pathlib import Path
from typing import Annotated

import typer

from boardyard.commands.parameters import AsJson
from boardyard.outputs import check_output
from boardyard.terminal import printable, say
from boardyard.traces.arguments import Reading, reads_a_file, seconds
from boardyard.traces.narrowing import narrowed
from boardyard_schemas.drafts import drafting
from boardyard_schemas.problems import BadInputError
from boardyard_schemas.traces.exporting import FORMATS, FormatName, export

app = typer.Typer(help="Read power traces, and other tools' power files.", no_args_is_help=True)

_NATIVE_SUFFIX = ".trace"


@app.command()
@reads_a_file
def summarize(
    reading: Reading,
    as_json: AsJson = False,
    idle: Annotated[
        str | None, typer.Option(metavar="PHASE", help="Also give figures less this phase's power.")
    ] = None,
) -> None:
    """A file's duration, mean power and energy, by rail and by phase."""
    from boardyard.traces.report import print_summary
    from boardyard_schemas.traces.importing.summary import summarize_file

    summary = summarize_file(reading.file, narrowed(reading).options, reading.marks, idle)
    if as_json:
        print(summary.model_dump_json(indent=2))
    else:
        print_summary(summary)


@app.command()
@reads_a_file
def preview(reading: Reading, as_json: AsJson = False) -> None:
    """How a file's columns would be read. Exits 2 if something blocks that."""
    from boardyard.traces.report import print_preview
    from boardyard_schemas.traces.importing.importer import preview_import

    found = preview_import(reading.file, narrowed(reading).options, marks=reading.marks)
    if as_json:
        print(found.model_dump_json(indent=2))
    else:
        print_preview(found)
    if found.problems:
        raise BadInputError(found.problems, str(reading.file))


@app.command("import")
@reads_a_file
def import_file(reading: Reading, as_json: AsJson = False) -> None:
    """Add a file to the lab's traces. Prints the trace's id."""
    from boardyard.connection import api_only, connect
    from boardyard.traces.uploading import upload_and_import

    with connect(otherwise=api_only) as client:
        listing, warnings = upload_and_import(client, narrowed(reading))
    _warn(warnings)
    print(listing.model_dump_json(indent=2) if as_json else listing.id)


@app.command()
@reads_a_file
def convert(
    reading: Reading,
    out: Annotated[
        Path,
        typer.Option(
            metavar="FILE", dir_okay=False, help="Its suffix gives the format.", show_default=False
        ),
    ],
    start: Annotated[str | None, typer.Option(metavar="SECONDS", help="From here.")] = None,
    end: Annotated[str | None, typer.Option(metavar="SECONDS", help="Up to here.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace the file at --out.")] = False,
) -> None:
    """Write a file as a .trace, or a range of it as .csv, .parquet, .jls or .pftrace."""
    from boardyard_schemas.traces import Trace
    from boardyard_schemas.traces.importing.importer import import_trace
    from boardyard_schemas.traces.importing.summary import as_trace

    format_name = _format_of(out, reading.file, force)
    start_ns = None if start is None else round(seconds(start, "--start") * 1e9)
    end_ns = None if end is None else round(seconds(end, "--end") * 1e9)
    if format_name is None and (start or end):
        fix = "Leave out --start and --end, or write another format."
        raise BadInputError.at(("--out",), "A .trace file holds the whole recording.", fix)
    file, options, marks = reading.file, narrowed(reading).options, reading.marks
    with drafting(out) as partial:
        if format_name is None:
            import_trace(file, partial, options, marks=marks, marks_name=str(marks))
            with Trace.open(partial) as trace:
                _warn(trace.info().notes.warnings)
        else:
            with as_trace(file, options, marks) as trace, partial.open("wb") as written:
                written.writelines(export(trace, format_name, start_ns, end_ns))
                _warn(trace.info().notes.warnings)
    print(printable(f"Wrote {out}."))


def _format_of(out: Path, source: Path, force: bool) -> FormatName | None:
    """None for a trace. Refuses a place that cannot or should not be written."""
    formats: dict[str, FormatName | None] = {found.suffix: name for name, found in FORMATS.items()}
    formats[_NATIVE_SUFFIX] = None
    if out.suffix.lower() not in formats:
        fix = f"End it with one of: {', '.join(formats)}."
        raise BadInputError.at((), "Its suffix names no format.", fix, str(out))
    check_output(out, source, force=force)
    return formats[out.suffix.lower()]


def _warn(warnings: list[str]) -> None:
    for warning in warnings:
        say(f"Warning: {warning}")
