# SPDX-License-Identifier: Apache-2.0
"""Fits users' text to a page, whether LaTeX or Matplotlib sets it."""

import re
import unicodedata
from collections.abc import Callable

Measure = Callable[[str], float]

_PIECES = re.compile(r"[^ _/,-]*[ _/,-]?")


def one_line(text: str) -> str:
    return re.sub(r"\s+", " ", unicodedata.normalize("NFC", text)).strip()


def code_point(character: str) -> str:
    """Stands for a character that the fonts lack, so that names which differ still do."""
    return f"[U+{ord(character):04X}]"


def shortened(text: str, longest: int) -> str:
    """Cuts from the middle, as long names tend to differ at their ends."""
    if len(text) <= longest:
        return text
    return f"{text[: longest // 2]}…{text[-((longest - 1) // 2) :]}"


def wrapped(text: str, width: float, measure: Measure) -> list[str]:
    """Breaks after spaces and punctuation, and within a word only if no line could hold it."""
    if measure(text) <= width:
        return [text]
    lines = [""]
    for piece in _PIECES.findall(text):
        for part in [piece] if measure(piece.rstrip()) <= width else piece:
            if lines[-1] and measure((lines[-1] + part).rstrip()) > width:
                lines.append("")
            lines[-1] += part
    return [line.strip() for line in lines]


def sentence(text: str) -> str:
    return text if text.endswith((".", "!", "?")) else f"{text}."
