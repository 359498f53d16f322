# SPDX-License-Identifier: Apache-2.0
"""Turns accesses, which happened in one order, into segments that can be played in any."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

from boardyard_workers.experiments.enigma.collecting.following import Access, Omissions
from boardyard_workers.experiments.enigma.segments import (
    MOST_FILE_BYTES,
    MOST_FILES,
    MOST_OPERATION_BYTES,
    MOST_OPERATIONS,
    NEWEST,
    Operation,
    Segment,
    Trace,
    TracedFile,
)

_TAIL_BYTES = 64 << 10
"""So much of a growing file's end is taken to move with it."""


class TooLargeError(Exception):
    def __init__(self, fault: str, fix: str, segment: int | None = None) -> None:
        super().__init__(fault)
        self.fault, self.fix, self.segment = fault, fix, segment


@dataclass
class _Use:
    """What one segment does to one file."""

    found: int | None
    """The file's length at first."""
    length: int | None
    """As far as the steps have taken it."""
    remade: bool = False
    extends_what_it_found: bool = False


@dataclass
class _Lasting:
    """A file that is there between segments."""

    number: int
    size: int
    grows: bool
    least: int = 0
    """With fewer bytes, some operation would start outside it."""

    def placed(self, step: Access, found: int) -> Operation:
        """For a step on what the segment found, which had `found` bytes."""
        kind, _, length, offset, size = step
        if not size:
            return Operation(kind, self.number)
        if self.grows and found - offset <= min(offset, _TAIL_BYTES):
            self.least = max(self.least, found - offset)
            return Operation(kind, self.number, (length or 0) - offset, size, from_end=True)
        self.least = max(self.least, offset)
        self.size = max(self.size, min(offset + size, found))
        return Operation(kind, self.number, offset, size)


@dataclass
class _Stretch:
    steps: list[tuple[Access, bool]] = field(default_factory=list)
    """With no holes, and each with whether the segment has made its file anew by then."""
    uses: dict[str, _Use] = field(default_factory=dict)

    def add(self, access: Access) -> None:
        kind, name, length, offset, size = access
        use = self.uses.setdefault(name, _Use(length, length))
        if kind != "create":
            if use.length is None:
                self._step(use, Access("create", name, None))
            had = min(use.length or 0, length or 0)
            reach = max(length or 0, offset + size if kind == "read" else offset)
            use.length = had
            if size and reach > had:
                self._step(use, Access("write", name, had, had, reach - had))
        self._step(use, access)

    def _step(self, use: _Use, step: Access) -> None:
        use.remade |= step.kind == "create"
        self.steps.append((step._replace(length=use.length), use.remade))
        if step.kind in ("create", "remove"):
            use.length = 0 if step.kind == "create" else None
        elif step.offset + step.size > (use.length or 0):
            use.length = step.offset + step.size
            use.extends_what_it_found |= not use.remade


def arranged(accesses: Sequence[Sequence[Access]], omissions: Omissions) -> Trace:
    """Adds to `omissions` what it has to change. Raises TooLargeError."""
    stretches = [_Stretch() for _ in accesses]
    for number, (stretch, its_own) in enumerate(zip(stretches, accesses, strict=True)):
        for access in its_own:
            if max(access.length or 0, access.offset + access.size) > MOST_FILE_BYTES:
                raise TooLargeError(f"{access.name} has 2 GiB or more.", "Use less data.", number)
            stretch.add(access)
    lasting = _lasting_files(stretches)
    born = [[name for name in each.uses if name not in lasting] for each in stretches]
    leaves_files = any(
        stretch.uses[name].length is not None
        for stretch, names in zip(stretches, born, strict=True)
        for name in names
    )
    # NEWEST takes any free number, so beside it no passing file can have a number of its own.
    passing = [] if leaves_files else max(born, key=len)
    if (count := len(lasting) + len(passing)) > MOST_FILES:
        fault = f"The commands use {count} files, and the limit is {MOST_FILES}."
        raise TooLargeError(fault, "Move some out of the folder.")
    drafts = [
        _operations(stretch, lasting, names, leaves_files, omissions)
        for stretch, names in zip(stretches, born, strict=True)
    ]
    for draft, stretch in zip(drafts, stretches, strict=True):
        draft.extend(_repairs(stretch, lasting, omissions))
    files = [_listed(name, max(f.size, f.least)) for name, f in lasting.items()]
    return Trace(
        files=(*files, *(_listed(name, None) for name in passing)),
        segments=tuple(_in_pieces(draft, number) for number, draft in enumerate(drafts)),
    )


def _listed(name: str, size: int | None) -> TracedFile:
    """A name on Linux need not be UTF-8."""
    return TracedFile(name=name.encode(errors="replace").decode(), size=size)


def _lasting_files(stretches: Sequence[_Stretch]) -> dict[str, _Lasting]:
    """Those that some segment finds. Their order is that of their names."""
    uses = [each for stretch in stretches for each in stretch.uses.items()]
    growing = {name for name, use in uses if use.extends_what_it_found}
    sizes = {name: use.found for name, use in reversed(uses) if use.found is not None}
    return {
        name: _Lasting(number, sizes[name], name in growing)
        for number, name in enumerate(sorted(sizes))
    }


def _operations(
    stretch: _Stretch,
    lasting: dict[str, _Lasting],
    born: Sequence[str],
    as_newest: bool,
    omissions: Omissions,
) -> list[Operation]:
    numbers = {name: NEWEST if as_newest else len(lasting) + n for n, name in enumerate(born)}
    steps = _one_new_file_at_a_time(stretch, born, omissions) if as_newest else stretch.steps
    operations = []
    for step, remade in steps:
        file = lasting.get(step.name)
        if file and as_newest and step.kind == "remove":
            # Or a new file could take its number.
            omissions[
                "Changed: a file that other segments need is emptied, not removed", step.name
            ] += 1
            operations.append(Operation("create", file.number))
        elif file and not remade:
            operations.append(file.placed(step, stretch.uses[step.name].found or 0))
        else:
            number = file.number if file else numbers[step.name]
            if number == NEWEST and step.kind == "create" and step.length is not None:
                operations.append(Operation("remove", NEWEST))
            operations.append(Operation(step.kind, number, step.offset, step.size))
    return operations


def _one_new_file_at_a_time(
    stretch: _Stretch, born: Sequence[str], omissions: Omissions
) -> Iterator[tuple[Access, bool]]:
    """Only the newest can be named, so a file's steps wait until the one before it is done with."""
    left = Counter(step.name for step, _ in stretch.steps)
    waiting: dict[str, list[tuple[Access, bool]]] = {name: [] for name in born}
    for step, remade in stretch.steps:
        left[step.name] -= 1
        if step.name not in waiting:
            yield step, remade
            continue
        waiting[step.name].append((step, remade))
        if step.name != next(iter(waiting)):
            omissions["Put off: a call on a new file while another is in use", step.name] += 1
        for name in list(waiting):
            yield from waiting[name]
            waiting[name].clear()
            if left[name]:
                break
            del waiting[name]


def _repairs(
    stretch: _Stretch, lasting: dict[str, _Lasting], omissions: Omissions
) -> Iterator[Operation]:
    """Leaves each lasting file as any other segment needs to find it."""
    for name, use in stretch.uses.items():
        if not (file := lasting.get(name)):
            continue
        length = use.length or 0
        if use.length is None:
            omissions["Added: a removed file is made again, for other segments", name] += 1
            yield Operation("create", file.number)
        if (use.remade or use.length is None) and length < file.least:
            omissions["Added: a shortened file is filled up, for other segments", name] += 1
            yield Operation("write", file.number, length, file.least - length)


def _in_pieces(operations: Sequence[Operation], number: int) -> Segment:
    pieces = (piece for operation in operations for piece in _pieces_of(operation))
    segment = tuple(islice(pieces, MOST_OPERATIONS + 1))
    if len(segment) > MOST_OPERATIONS:
        fault = f"This makes a segment of more than {MOST_OPERATIONS:,} operations."
        raise TooLargeError(fault, "Have it do less, or mark shorter segments.", number)
    return segment


def _pieces_of(operation: Operation) -> Iterator[Operation]:
    if not operation.size:
        yield operation
    for done in range(0, operation.size, MOST_OPERATION_BYTES):
        # Once a write has passed the end, the end moves with it.
        offset = max(operation.offset - done, 0) if operation.from_end else operation.offset + done
        size = min(MOST_OPERATION_BYTES, operation.size - done)
        yield operation._replace(offset=offset, size=size)
