# SPDX-License-Identifier: Apache-2.0
"""A program's file operations, in segments that each belong to one secret input."""

from typing import Annotated, Literal, NamedTuple, Self

from pydantic import AfterValidator, Field, model_validator

from boardyard_workers.experiments import Model

MOST_FILES = 250
NEWEST = 255
"""As a file: a new one when it is created, and otherwise the last such."""
MOST_OPERATION_BYTES = 128 << 10
MOST_OPERATIONS = 2048
"""In a segment."""
MOST_FILE_BYTES = 2**31 - 1

Kind = Literal["read", "write", "create", "remove", "sync"]


class Operation(NamedTuple):
    kind: Kind
    file: Annotated[int, Field(ge=0, le=NEWEST)]
    offset: Annotated[int, Field(ge=0, le=MOST_FILE_BYTES)] = 0
    size: Annotated[int, Field(ge=0, le=MOST_OPERATION_BYTES)] = 0
    from_end: bool = False
    """The offset counts back from the file's end."""


def _fits_its_kind(operation: Operation) -> Operation:
    if operation.kind not in ("read", "write"):
        if operation.offset or operation.size or operation.from_end:
            raise ValueError(f"A {operation.kind} has no offset or size. Give only its file.")
    elif not operation.size:
        raise ValueError(f"This {operation.kind} moves no bytes. Give it a size, or remove it.")
    return operation


Segment = Annotated[
    tuple[Annotated[Operation, AfterValidator(_fits_its_kind)], ...],
    Field(max_length=MOST_OPERATIONS),
]


def _has_two_halves(segments: tuple[Segment, ...]) -> tuple[Segment, ...]:
    if len(segments) < 2:
        raise ValueError("The sybils and the trustlet each need a half. Give at least two.")
    return segments


class TracedFile(Model):
    name: str
    size: int | None = Field(ge=0, le=MOST_FILE_BYTES)
    """Before the first segment, or None if it was not there."""


class Trace(Model):
    """Its segments can be played in any order, and any number of times."""

    version: Literal[1] = 1
    files: Annotated[tuple[TracedFile, ...], Field(max_length=MOST_FILES)]
    """An operation names one by its place here."""
    segments: Annotated[tuple[Segment, ...], AfterValidator(_has_two_halves)]

    @model_validator(mode="after")
    def _names_its_own_files(self) -> Self:
        for number, segment in enumerate(self.segments):
            for place, (_, file, *_) in enumerate(segment):
                if file >= len(self.files) and file != NEWEST:
                    raise ValueError(
                        f"segments[{number}][{place}] names file {file}, which is not listed. "
                        f"Add it to 'files', which counts from 0, or use {NEWEST} for a new one."
                    )
        return self
