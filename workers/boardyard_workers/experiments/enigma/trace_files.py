# SPDX-License-Identifier: Apache-2.0
"""Traces as JSON files. docs/systems/enigma-segments.md has the format."""

import json
from pathlib import Path

from pydantic import ValidationError

from boardyard_schemas.problems import BadInputError, Problem, problems_of
from boardyard_schemas.text_files import read_text
from boardyard_workers.experiments.enigma.segments import NEWEST, Operation, Segment, Trace

MOST_BYTES = 16 << 20
_MOST_PROBLEMS = 5
_COLLECT = "Give a file that `boardyard segments collect` wrote."

_Lengths = dict[int, int]
"""Of the files that are there, by number."""


def read_trace(path: Path) -> Trace:
    """Raises BadInputError, also for a trace that some order of its segments cannot play."""
    try:
        trace = Trace.model_validate(_document_in(path))
    except ValidationError as error:
        raise BadInputError(problems_of(error, Trace)[:_MOST_PROBLEMS], str(path)) from error
    try:
        check_playable(trace)
    except BadInputError as error:
        raise BadInputError(error.problems, str(path)) from error
    return trace


def write_trace(trace: Trace, path: Path) -> None:
    """A line for each file and each segment."""
    files = ",\n".join(json.dumps(file.model_dump()) for file in trace.files)
    segments = ",\n".join(
        json.dumps([_without_defaults(each) for each in segment], separators=(",", ":"))
        for segment in trace.segments
    )
    text = (
        f'{{"version": {trace.version},\n"files": [\n{files}\n],\n"segments": [\n{segments}\n]}}\n'
    )
    if len(text) > MOST_BYTES:
        fault = f"The trace would be larger than the limit of {MOST_BYTES >> 20} MiB."
        raise BadInputError.at((), fault, "Use fewer or shorter segments.")
    path.write_text(text, encoding="ascii")


def check_playable(trace: Trace) -> None:
    """Raises BadInputError. What plays on short files plays on longer ones too, so it is enough to
    try each segment on the shortest that any segment can leave."""
    first = {n: file.size for n, file in enumerate(trace.files) if file.size is not None}
    shortest = dict(first)
    for number, segment in enumerate(trace.segments):
        after = _played(segment, number, first)
        shortest = {n: min(length, after[n]) for n, length in shortest.items() if n in after}
    if shortest != first:
        for number, segment in enumerate(trace.segments):
            _played(segment, number, shortest, " once another segment has been played")


def _played(segment: Segment, number: int, before: _Lengths, when: str = "") -> _Lengths:
    lengths = dict(before)
    makes_newest = Operation("create", NEWEST) in segment
    for place, (kind, file, offset, size, from_end) in enumerate(segment):
        at = ("segments", number, place)
        if kind == "create":
            if makes_newest and file != NEWEST and file not in before:
                fault = f"The new file ({NEWEST}) can take the number of file {file}{when}."
                raise BadInputError.at(at, fault, "Give that file a size, and never remove it.")
            if file == NEWEST and (gone := before.keys() - lengths.keys()):
                fault = f"The new file ({NEWEST}) can take the number of file {min(gone)}{when}."
                raise BadInputError.at(at, fault, "Empty that file instead of removing it.")
            lengths[file] = 0
        elif file not in lengths:
            fault = f"This {kind} names file {file}, which is not there{when}."
            raise BadInputError.at(at, fault, "Create it earlier in the same segment.")
        elif offset > lengths[file]:
            fault = f"This {kind} starts outside file {file}, of {lengths[file]:,} bytes{when}."
            raise BadInputError.at(at, fault, "Correct the offset, or make the file longer.")
        elif kind == "write":
            start = lengths[file] - offset if from_end else offset
            lengths[file] = max(lengths[file], start + size)
        elif kind == "remove":
            del lengths[file]
    return lengths


def _document_in(path: Path) -> dict[str, object]:
    try:
        document = json.loads(read_text(path, MOST_BYTES, "Use fewer segments."))
    except json.JSONDecodeError as error:
        problem = Problem(
            line=error.lineno, message=f"This is not JSON: {error.msg}.", fix=_COLLECT
        )
        raise BadInputError([problem], str(path)) from error
    except (RecursionError, ValueError) as error:
        fault = "It is nested too deeply, or has too long a number."
        raise BadInputError.at((), fault, _COLLECT, str(path)) from error
    if not isinstance(document, dict) or "segments" not in document:
        raise BadInputError.at((), "It has no 'segments'.", _COLLECT, str(path))
    return document


def _without_defaults(operation: Operation) -> tuple[object, ...]:
    return operation[: 5 if operation.from_end else 4 if operation.size else 2]
