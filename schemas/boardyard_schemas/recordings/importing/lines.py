# SPDX-License-Identifier: Apache-2.0
"""A log's text as columns, so that Python never loops over its millions of lines."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from boardyard_schemas.problems import BadInputError
from boardyard_schemas.traces.importing.errors import refusal
from boardyard_schemas.traces.importing.models import MAX_LINE_BYTES
from boardyard_schemas.traces.importing.packing import Content
from boardyard_schemas.traces.importing.text.blocks import decode, overlong_line, read_blocks

MAX_LINES = 2**26

Texts = Any
"""An Arrow array of strings."""
Mask = NDArray[np.bool_]


class Lines(NamedTuple):
    """Trimmed, and without empty lines and comments."""

    texts: Texts
    numbers: NDArray[np.int64]
    ends_open: bool
    """The file ends with the last of these, and it has no line end."""

    def where(self, kept: Mask) -> "Lines":
        if kept.all():
            return self
        return Lines(self.texts.filter(kept), self.numbers[kept], self.ends_open and bool(kept[-1]))

    def garbled(self, row: int, fault: str) -> BadInputError:
        if self.ends_open and row == len(self.numbers) - 1:
            return cut_short(int(self.numbers[row]))
        message = f"{self.texts[row].as_py()!r:.160} {fault}."
        return refusal(message, "Mend or remove the line.", int(self.numbers[row]))

    def require(self, holds: Mask, fault: str) -> None:
        if not holds.all():
            raise self.garbled(int(holds.argmin()), fault)


def cut_short(line: int) -> BadInputError:
    return refusal("The log is cut short inside this line.", "Use a whole copy.", line)


def read_lines(content: Content) -> Iterator[Lines]:
    first = 1
    for block in read_blocks(content):
        if overlong := overlong_line(block):
            message = f"This line is longer than the limit of {MAX_LINE_BYTES:,} bytes."
            raise refusal(message, "Give a log with one event a line.", first + overlong - 1)
        if not block.isascii() or any(byte in block for byte in (b"\x1b", b"\x1a", b"\0")):
            block = "\n".join(map(decode, block.split(b"\n"))).encode()
        texts = pc.split_pattern(pa.array([block], pa.string()), "\n").values
        texts = pc.ascii_trim_whitespace(texts)
        if first + len(texts) > MAX_LINES:
            message = f"The log has more lines than the limit of {MAX_LINES:,}."
            raise refusal(message, "Split it into shorter recordings.", MAX_LINES)
        lines = Lines(texts, np.arange(first, first + len(texts)), ends_open=True)
        first += len(texts) - 1
        lines = lines.where((numbers(pc.binary_length(texts)) > 0) & ~starts(texts, "#"))
        if len(lines.numbers):
            yield lines


def numbers(column: Any) -> NDArray[Any]:
    array: NDArray[Any] = column.to_numpy(zero_copy_only=False)
    return array


def starts(texts: Texts, prefix: str) -> Mask:
    return numbers(pc.starts_with(texts, prefix))


def matches(texts: Texts, pattern: str) -> Mask:
    return numbers(pc.match_substring_regex(texts, pattern))


def cut(texts: Texts, separator: str, *, last: bool = False) -> tuple[Texts, Texts]:
    """What comes before the first separator, or the last, and what comes after, if anything."""
    parts = pc.split_pattern(texts, separator, max_splits=1, reverse=last)
    offsets = numbers(parts.offsets)
    after = pc.if_else(np.diff(offsets) == 2, parts.values.take(offsets[1:] - 1), "")
    return parts.values.take(offsets[:-1]), after


def joined(*columns: Texts | str) -> Texts:
    return pc.binary_join_element_wise(*columns, "")


def distinct(texts: Texts) -> tuple[list[str], NDArray[np.int32]]:
    """The different texts in the order of their first rows, and which of them each row has."""
    encoded = texts.dictionary_encode()
    return encoded.dictionary.to_pylist(), numbers(encoded.indices)


def hexadecimal(texts: Texts) -> tuple[NDArray[np.uint64], Mask]:
    """The values, and which rows have one. 0x is optional."""
    valid = matches(texts, "^(0[xX])?[0-9a-fA-F]{1,16}$")
    digits = pc.ascii_lpad(pc.ascii_ltrim(pc.if_else(valid, texts, ""), "0xX"), 1, "0")
    return numbers(pc.cast(joined("0x", digits), pa.uint64())), valid


def nanoseconds(texts: Texts) -> tuple[NDArray[np.uint64], Mask]:
    """Of seconds with a fraction, and which rows have them."""
    valid = matches(texts, r"^\d{1,10}\.\d{1,9}$")
    whole, fraction = cut(pc.if_else(valid, texts, "0.0"), ".")
    return numbers(pc.cast(joined(whole, pc.ascii_rpad(fraction, 9, "0")), pa.uint64())), valid
