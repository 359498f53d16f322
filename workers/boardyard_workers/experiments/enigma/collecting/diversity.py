# SPDX-License-Identifier: Apache-2.0
"""How much cover a trace's segments give."""

import math
from collections import Counter

from boardyard_workers.experiments import Model
from boardyard_workers.experiments.enigma.segments import Operation, Trace

_BLOCK_BYTES = 4096
_MOST_IN_LIBRARY = 4096


class Diversity(Model):
    files: int
    file_bytes: int
    """Before the first segment."""
    segments: int
    operations: int
    distinct: int
    """Segments that Linux can tell apart."""
    entropy_bits: float
    """Shannon's, of how often each of those occurs."""
    library: int
    """The segments of the first half that the sybils get."""
    unseen_pct: float
    """Good and Turing's estimate, from the library alone, of the new activity that it lacks."""
    held_out_unseen_pct: float
    """The share of the second half that the library does lack."""


def diversity_of(trace: Trace) -> Diversity:
    shapes = [tuple(map(_as_linux_sees, segment)) for segment in trace.segments]
    counts, middle = Counter(shapes), len(shapes) // 2
    library, held_out = Counter(shapes[:middle][:_MOST_IN_LIBRARY]), shapes[middle:]
    return Diversity(
        files=len(trace.files),
        file_bytes=sum(file.size or 0 for file in trace.files),
        segments=len(shapes),
        operations=sum(map(len, shapes)),
        distinct=len(counts),
        entropy_bits=sum(n / len(shapes) * math.log2(len(shapes) / n) for n in counts.values()),
        library=library.total(),
        unseen_pct=100 * sum(n == 1 for n in library.values()) / library.total(),
        held_out_unseen_pct=100 * sum(each not in library for each in held_out) / len(held_out),
    )


def _as_linux_sees(operation: Operation) -> Operation:
    """In whole blocks. A file's end is taken to lie between two."""
    start = -operation.offset if operation.from_end else operation.offset
    first, end = start // _BLOCK_BYTES, -(-(start + operation.size) // _BLOCK_BYTES)
    return operation._replace(offset=first, size=end - first)
