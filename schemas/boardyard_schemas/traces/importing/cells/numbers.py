# SPDX-License-Identifier: Apache-2.0
"""Numbers as people and instruments write them."""

import re
import unicodedata
from collections.abc import Iterable

MISSING = frozenset(
    ["", "-", "--", "---", "\u2013", "\u2014", "?", "nan", "-nan", "na", "n/a", "[n/a]", "#n/a"]
) | {"null", "none", "ol", "ovf", "overflow", "overload", "inf", "-inf", "[not supported]"}

_WRAPPED = re.compile(r"""b?['\u2018\u2019](.*)['\u2019]|=?"(.*)"|'(.*)|\[(.*)\]""")
_NUMBER = re.compile(r"([+-]?[.,]?\d(?:[\d.,]|[ '](?=\d{3}))*(?:[eE][+-]?\d+)?) ?([^\d.,:/+-]*)")
_PLAIN = str.maketrans("\u2212\u2013\u2019", "--'")
_THOUSANDS = {".": ", '", ",": ". '"}
_GRAMMAR = {
    mark: re.compile(
        rf"[+-]?(?:\d*|[1-9]\d{{0,2}}(?:[{others}]\d{{2,3}})*[{others}]\d{{3}})"
        rf"(?:[{mark}]\d*)?(?:[eE][+-]?\d+)?"
    )
    for mark, others in _THOUSANDS.items()
}
_EITHER_WAY = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
_AS_PYTHON = {mark: str.maketrans(mark, ".", others) for mark, others in _THOUSANDS.items()}


def bare(cell: str) -> str:
    """Without padding, or the wrapping that Python's bytes and spreadsheets' text leave."""
    text = cell.strip()
    if match := _WRAPPED.fullmatch(text):
        return match[match.lastindex or 0].strip()
    return text


def is_missing(cell: str) -> bool:
    return cell.strip().lower() in MISSING


def split_number(cell: str) -> tuple[str, str] | None:
    """The digits and the unit after them, which may be empty."""
    text = bare(cell)
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).translate(_PLAIN)
    match = _NUMBER.fullmatch(text) if len(text) < 100 else None
    return (match[1], match[2]) if match else None


def is_number(digits: str) -> bool:
    return any(grammar.fullmatch(digits) for grammar in _GRAMMAR.values())


def reads_either_way(digits: str) -> bool:
    """As `1,234` does."""
    return bool(_EITHER_WAY.fullmatch(digits))


def to_float(digits: str, decimal_mark: str) -> float:
    if not _GRAMMAR[decimal_mark].fullmatch(digits):
        raise ValueError(f"a number with {decimal_mark!r} as its decimal mark")
    return float(digits.translate(_AS_PYTHON[decimal_mark]))


def marks_that_fit(spellings: Iterable[str]) -> set[str]:
    """The decimal marks under which the most of these digits are numbers."""
    fits = dict.fromkeys(_GRAMMAR, 0)
    for digits in spellings:
        for mark, grammar in _GRAMMAR.items():
            fits[mark] += bool(grammar.fullmatch(digits))
    return {mark for mark, count in fits.items() if count == max(fits.values())}
