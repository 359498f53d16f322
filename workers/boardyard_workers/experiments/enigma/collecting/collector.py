# SPDX-License-Identifier: Apache-2.0
"""Runs commands under strace."""

import os
import subprocess
import tempfile
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from boardyard_lab.debian import Progress, provide, quietly
from boardyard_lab.debian.sets import STRACE
from boardyard_lab.errors import LabError
from boardyard_schemas.problems import BadInputError, Problem
from boardyard_workers.experiments.enigma.collecting import strace_log
from boardyard_workers.experiments.enigma.collecting.arranging import TooLargeError, arranged
from boardyard_workers.experiments.enigma.collecting.commands import Command
from boardyard_workers.experiments.enigma.collecting.following import (
    CALLS,
    Access,
    Follower,
    Omissions,
)
from boardyard_workers.experiments.enigma.segments import Trace

MARK_VARIABLE = "BOARDYARD_MARK"
"""Names a file. If a command opens it, the command's segments lie between those openings."""

_NAMES_SHOWN = 3


class Collected(NamedTuple):
    trace: Trace
    warnings: list[str]
    """Each way in which the trace differs from what the commands did."""


def collect(
    commands: Sequence[Command],
    folder: Path,
    progress: Progress = quietly,
    source: str | None = None,
) -> Collected:
    """Raises BadInputError, naming `source`, and LabError where strace does not work."""
    if not folder.is_dir():
        fix = "Name the one that holds the program's files."
        raise BadInputError.at((), "There is no such folder.", fix, str(folder))
    strace = provide(STRACE, progress).program("strace")
    stretches: list[list[Access]] = []
    lines: list[int | None] = []
    omissions: Omissions = Counter()
    with tempfile.TemporaryDirectory(prefix="boardyard-segments-") as scratch:
        for number, command in enumerate(commands, 1):
            progress(f"Command {number} of {len(commands)}")
            follower = _run(strace, command, folder.resolve(), Path(scratch).resolve(), source)
            its_own = follower.stretches[1:-1] or follower.stretches
            stretches += its_own
            lines += [command.line] * len(its_own)
            omissions += follower.omissions
    if len(stretches) < 2:
        raise BadInputError.at((), "A trace needs two segments.", "Add commands.", source)
    if not any(stretches):
        fault = " ".join([f"No file below {folder} was read or written.", *_in_words(omissions)])
        raise BadInputError.at((), fault, "Name the folder that holds the files.", source)
    try:
        return Collected(arranged(stretches, omissions), _in_words(omissions))
    except TooLargeError as error:
        line = None if error.segment is None else lines[error.segment]
        problem = Problem(line=line, message=error.fault, fix=error.fix)
        raise BadInputError([problem], source) from error


def _run(
    strace: Path, command: Command, folder: Path, scratch: Path, source: str | None
) -> Follower:
    log, mark = scratch / "log", scratch / "mark"
    log.write_bytes(b"")
    mark.touch()
    follower = Follower(folder, mark)
    # strace has libraries of its own, which the command must not get.
    libraries = os.environ.get("LD_LIBRARY_PATH")
    words = [
        *(str(strace), *strace_log.OPTIONS, "--seccomp-bpf", f"--output={log}"),
        f"--trace={','.join(f'?{name}' for name in CALLS)}",
        "--env=LD_LIBRARY_PATH" + ("" if libraries is None else f"={libraries}"),
        *(f"--env={MARK_VARIABLE}={mark}", "/bin/sh", "-c", "--", command.text),
    ]
    done = subprocess.run(
        words,
        cwd=folder,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
    )
    said = " ".join(done.stderr[-300:].decode(errors="replace").split()) or "nothing"
    if not log.stat().st_size:
        raise LabError(f"strace traced nothing, and said: {said}. Is ptrace allowed here?")
    if done.returncode:
        fault = f"The command ended with status {done.returncode}, and said: {said.rstrip('.')}."
        fix = "Correct it, or add '|| true' if that is as it should be."
        raise BadInputError([Problem(line=command.line, message=fault, fix=fix)], source)
    try:
        with log.open(encoding="ascii", errors="replace") as lines:
            for call in strace_log.calls_in(lines):
                follower.follow(call)
    except strace_log.LogError as error:
        raise LabError(f"strace's log cannot be read: {error}.") from error
    if len(follower.stretches) == 2:
        fault = f"The command opens ${MARK_VARIABLE} only once."
        fix = "Open it before each segment, and after the last."
        raise BadInputError([Problem(line=command.line, message=fault, fix=fix)], source)
    return follower


def _in_words(omissions: Omissions) -> list[str]:
    warnings = []
    for way in sorted({way for way, _ in omissions}):
        counts = {name: count for (each, name), count in omissions.items() if each == way}
        names, total = sorted(filter(None, counts)), sum(counts.values())
        more = f" and {len(names) - _NAMES_SHOWN} more" if len(names) > _NAMES_SHOWN else ""
        where = f", on {', '.join(names[:_NAMES_SHOWN])}{more}" if names else ""
        warnings.append(f"{way} ({'once' if total == 1 else f'{total:,} times'}{where}).")
    return warnings
