# SPDX-License-Identifier: Apache-2.0
"""Cuts text into blocks of whole lines, whatever its encoding and line ends."""

import codecs
import io
import re
from collections.abc import Iterator

from boardyard_schemas.files.errors import refusal
from boardyard_schemas.files.packing import Content
from boardyard_schemas.problems import BadInputError

BLOCK_BYTES = 2 << 20
MAX_LINE_BYTES = 64 << 10
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_TERMINAL_CODE = re.compile(r"\x1b\[[\d;]*[A-Za-z]")
_CONTROLS = bytes(set(range(32)) - set(b"\t\n\r\x1b"))


def is_text(start: bytes) -> bool:
    # A card that lost power leaves zeros after the text, and a serial port some noise before it.
    body = start.rstrip(b"\0")
    controls = len(body) - len(body.translate(None, _CONTROLS))
    return bool(_wide_encoding(start)) or (bool(body) and controls <= 1 + len(body) // 50)


def read_blocks(content: Content) -> Iterator[bytes]:
    """In an encoding that extends ASCII. Only the last block may end within a line."""
    start, stream = content.start(), content.stream
    wide = _wide_encoding(start)
    if wide or start.count(b"\r") > 2 * start.count(b"\n") + 1:
        with io.TextIOWrapper(stream, wide or "latin-1", "replace") as text:
            while lines := text.read(BLOCK_BYTES) + text.readline(MAX_LINE_BYTES + 1):
                yield lines.encode("utf-8" if wide else "latin-1")
    else:
        while block := stream.read(BLOCK_BYTES) + stream.readline(MAX_LINE_BYTES + 1):
            yield block


def decode(line: bytes) -> str:
    try:
        text = line.decode()
    except UnicodeDecodeError:
        text = line.decode("cp1252", "replace")
    if "\x1b" in text:
        text = _TERMINAL_CODE.sub("", text)
    return text.strip("\ufeff\0\x1a").replace("\u00a0", " ")


def overlong_line(block: bytes) -> int | None:
    """The number within the block of the first line that is past the limit."""
    at = 0
    while at + MAX_LINE_BYTES < len(block):
        line_end = block.rfind(b"\n", at, at + MAX_LINE_BYTES + 1)
        if line_end < 0:
            return block.count(b"\n", 0, at) + 1
        at = line_end + 1
    return None


def too_long(line: int, fix: str = "Give a table with one sample a line.") -> BadInputError:
    return refusal(f"This line is longer than the limit of {MAX_LINE_BYTES:,} bytes.", fix, line)


def _wide_encoding(start: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if start.startswith(mark):
            return encoding
    for encoding, high, low in (("utf-16-le", 1, 0), ("utf-16-be", 0, 1)):
        highs, lows = start[high:400:2], start[low:400:2]
        if highs.count(0) > 0.8 * len(highs) and len(lows.translate(None, _CONTROLS)) == len(lows):
            return encoding
    return None
