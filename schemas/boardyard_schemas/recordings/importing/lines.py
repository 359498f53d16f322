# SPDX-License-Identifier: Apache-2.0
"""A log's text as columns, so that Python never loops over its millions of lines."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from boardyard_schemas.files.blocks import decode, overlong_line, read_blocks, too_long
from boardyard_schemas.files.errors import refusal
from boardyard_schemas.files.packing import Content
from boardyard_schemas.problems import BadInputError

MAX_LINES = 2**26

Texts = Any
"""An Arrow array of strings."""
Mask = NDArray[np.bool_]
_Block = TypeVar("_Block")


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
            raise too_long(first + overlong - 1, "Give a log with one event a line.")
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


def work_ahead(blocks: Iterator[_Block], take: Callable[[_Block], None]) -> None:
    """Makes the next block while this one is taken. Arrow lets both have a core."""
    with ThreadPoolExecutor(1) as pool:
        coming = pool.submit(next, blocks, None)
        while (block := coming.result()) is not None:
            coming = pool.submit(next, blocks, None)
            take(block)


def numbers(column: Any) -> NDArray[Any]:
    array: NDArray[Any] = column.to_numpy(zero_copy_only=False)
    return array


def starts(texts: Texts, *prefixes: str) -> Mask:
    begun: Mask = np.any([numbers(pc.starts_with(texts, each)) for each in prefixes], axis=0)
    return begun


def begin_and_match(texts: Texts, prefixes: tuple[str, ...], pattern: str) -> Mask:
    """For rare lines, as a prefix is far quicker to look for than a pattern."""
    begun = starts(texts, *prefixes)
    return begun & matches(texts, pattern) if begun.any() else begun


def choose(holds: Mask, texts: Texts, otherwise: Texts | str) -> Texts:
    return texts if holds.all() else pc.if_else(holds, texts, otherwise)


def matches(texts: Texts, pattern: str) -> Mask:
    return numbers(pc.match_substring_regex(texts, pattern))


def cut(texts: Texts, separator: str, *, last: bool = False) -> tuple[Texts, Texts]:
    """What comes before the first separator, or the last, and what comes after, if anything."""
    parts = pc.split_pattern(texts, separator, max_splits=1, reverse=last)
    offsets = numbers(parts.offsets)
    after = choose(np.diff(offsets) == 2, parts.values.take(offsets[1:] - 1), "")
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
    digits = pc.ascii_lpad(pc.ascii_ltrim(choose(valid, texts, ""), "0xX"), 1, "0")
    return numbers(pc.cast(joined("0x", digits), pa.uint64())), valid


def nanoseconds(texts: Texts) -> tuple[NDArray[np.uint64], Mask]:
    """Of seconds with a fraction, and which rows have them."""
    valid = matches(texts, r"^\d{1,10}\.\d{1,9}$")
    whole, fraction = cut(choose(valid, texts, "0.0"), ".")
    return numbers(pc.cast(joined(whole, pc.ascii_rpad(fraction, 9, "0")), pa.uint64())), valid
