# SPDX-License-Identifier: Apache-2.0
"""Users' text as the figures' fonts can draw it."""

from functools import cache

from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.ft2font import LoadFlags

from boardyard_backend.publishing.figures.style import FONTS
from boardyard_backend.publishing.lettering import code_point, one_line, shortened, wrapped

_LONGEST = 300
_TRIAL_PT = 100


def drawable(text: str) -> str:
    characters = shortened(one_line(text), _LONGEST)
    return "".join(code_point(each) if _width_em(each) is None else each for each in characters)


def width_pt(text: str, size_pt: float) -> float:
    """Of the widest line of drawable text."""
    return size_pt * max(sum(_width_em(each) or 0 for each in line) for line in text.split("\n"))


def fitted(text: str, room_pt: float, size_pt: float, most_lines: int) -> str:
    """Wrapped, and cut short if it would take more lines than these."""
    whole = drawable(text)
    keep = len(whole)
    while True:
        lines = wrapped(shortened(whole, keep), room_pt, lambda line: width_pt(line, size_pt))
        if len(lines) <= most_lines or keep <= 3:
            return "\n".join(lines)
        keep = min(keep - 1, int(keep * 0.9))


def line_count(text: str) -> int:
    return text.count("\n") + 1


@cache
def _width_em(character: str) -> float | None:
    if not character.isprintable():
        return None
    for family in FONTS:
        font = get_font(findfont(FontProperties(family=[family])))
        if index := font.get_char_index(ord(character)):
            font.set_size(_TRIAL_PT, 72)
            advance = font.load_glyph(index, LoadFlags.NO_HINTING).linearHoriAdvance
            return advance / 2**16 / _TRIAL_PT
    return None
