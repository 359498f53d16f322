# SPDX-License-Identifier: Apache-2.0
"""`boardyard segments`, which needs no lab."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from boardyard.commands.parameters import AsJson, flag, option
from boardyard.outputs import check_output
from boardyard.terminal import one_line, print_facts, say, status_lines
from boardyard_schemas.drafts import drafting

if TYPE_CHECKING:
    from boardyard_workers.experiments.enigma.segments import Trace

app = typer.Typer(help="Collect a program's file activity for Enigma.", no_args_is_help=True)


@app.command()
def collect(
    commands: Annotated[
        Path, typer.Argument(help="A file with a shell command on each line, each one segment.")
    ],
    folder: Annotated[
        Path, option("DIR", "Where they run. Only the files below it are followed.", "--folder")
    ],
    out: Annotated[Path, option("FILE", "The JSON file to write.", "--out", dir_okay=False)],
    force: Annotated[bool, flag("--force", "Replace the file at --out.")] = False,
    as_json: AsJson = False,
) -> None:
    """Run commands under strace, and keep what they do to a folder's files as segments."""
    from boardyard_workers.experiments.enigma import collecting
    from boardyard_workers.experiments.enigma.trace_files import write_trace

    listed = collecting.read_commands(commands)
    check_output(out, commands, force=force)
    with drafting(out) as draft, status_lines() as lines:
        progress = partial(lines.show, "Collecting")
        trace, warnings = collecting.collect(listed, folder, progress, str(commands))
        write_trace(trace, draft)
    for warning in warnings:
        say(f"Warning: {one_line(warning)}")
    say(f"Wrote {out}.")
    _report(trace, as_json)


@app.command()
def summarize(
    file: Annotated[Path, typer.Argument(help="What `collect` wrote.")], as_json: AsJson = False
) -> None:
    """How many segments a file has, how diverse they are, and how much they miss."""
    from boardyard_workers.experiments.enigma.trace_files import read_trace

    _report(read_trace(file), as_json)


def _report(trace: "Trace", as_json: bool) -> None:
    from boardyard_workers.experiments.enigma.collecting import diversity_of

    found = diversity_of(trace)
    if as_json:
        print(found.model_dump_json(indent=2))
        return
    print_facts(
        {
            "Files": f"{found.files}, of {found.file_bytes:,} bytes",
            "Segments": f"{found.segments:,}, of {found.operations:,} operations",
            "Distinct": f"{found.distinct:,}, in whole blocks of 4 KiB",
            "Entropy": f"{found.entropy_bits:.2f} bits",
            "Library": f"the first {found.library:,}",
            "Unseen": f"{found.unseen_pct:.1f}% of new activity by Good-Turing; "
            f"{found.held_out_unseen_pct:.1f}% of the second half",
        }
    )
