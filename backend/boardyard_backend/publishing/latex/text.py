# SPDX-License-Identifier: Apache-2.0
"""Any text as LaTeX that prints it, under any font encoding and with no package."""

import re
import unicodedata
from functools import cache

from boardyard_backend.publishing.lettering import code_point, one_line, shortened


def _commands(characters: str, names: str) -> dict[str, str]:
    return {each: f"\\{name}" for each, name in zip(characters, names.split(), strict=True)}


_ASCII = {
    **{character: f"\\{character}" for character in "_%&#${}"},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\`{}",
    '"': r"\texttt{\char34}",  # TeX's own text fonts have only curly ones
    # These would be options of the \\ that ends the row before.
    "[": "{[}",
    "*": "{*}",
}
_COMMANDS = {
    **_commands("ßæÆœŒøØłŁ\N{LATIN SMALL LETTER DOTLESS I}", "ss ae AE oe OE o O l L i"),
    **_commands("\N{EN DASH}\N{EM DASH}…", "textendash textemdash dots"),
    **_commands("“”¡¿", "textquotedblleft textquotedblright textexclamdown textquestiondown"),
    "\N{LEFT SINGLE QUOTATION MARK}": r"\textquoteleft",
    "\N{RIGHT SINGLE QUOTATION MARK}": r"\textquoteright",
}
# In mathematics, since the text forms of these are bitmaps where cm-super is not installed.
MATH = {
    "\N{MINUS SIGN}": "-",
    "\N{MULTIPLICATION SIGN}": r"\times",
    "\N{MICRO SIGN}": r"\mu",
    "\N{INCREMENT}": r"\Delta",
    "\N{GREEK SMALL LETTER FINAL SIGMA}": r"\varsigma",
    "⁻": "^{-}",
    "°": r"^\circ",
    **_commands("±÷·•∞√¬", "pm div cdot bullet infty surd neg"),
    **_commands("≤≥≠≈†‡§", "leq geq neq approx dagger ddagger mathsection"),
    **_commands("→←↑↓", "rightarrow leftarrow uparrow downarrow"),
    **{raised: f"^{digit}" for digit, raised in enumerate("⁰¹²³⁴⁵⁶⁷⁸⁹")},
    **{lowered: f"_{digit}" for digit, lowered in enumerate("₀₁₂₃₄₅₆₇₈₉")},
}
_GREEK = re.compile(r"GREEK (SMALL|CAPITAL) LETTER ([A-Z]+)")
_GREEK_NAMES = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lamda mu nu xi omicron pi rho "
    "sigma tau upsilon phi chi psi omega"
)
# TeX has no command for a capital that looks like a Latin one.
_LATIN_TWINS = dict(zip(_GREEK_NAMES.split(), "AB..EZH.IK.MN.O.P.T..X..", strict=True))
_COMBINING = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327"
_ACCENTS = _commands(_COMBINING, "` ' ^ ~ = u . \" r H v c")
_LIGATURE = re.compile(r"([-,'])(?=\1)")
_LONG_WORD_EM = 9
_UNBROKEN = re.compile(r"[A-Za-z0-9]{1,7}[_/.,-]?|.")
_NARROW, _WIDE = " !'(),.:;I[]`fijlrt|-/", "%@MWm<>"


def escaped(text: str) -> str:
    return _escaped(one_line(text))


def paragraph(text: str) -> str:
    """Like `escaped`, but a line may break within a long word, such as a path."""
    return " ".join(
        r"\allowbreak{}".join(map(_escaped, _UNBROKEN.findall(word)))
        if width_em(word) > _LONG_WORD_EM
        else _escaped(word)
        for word in one_line(text).split(" ")
    )


def clipped(text: str, longest: int) -> str:
    """Plain text of at most so many characters, counted as they will be printed."""
    spelled = (each if _spelling(each) else code_point(each) for each in one_line(text))
    return shortened("".join(spelled), longest)


def signed(number: str) -> str:
    """A number as the engine prints it, with a true minus."""
    return re.sub(r"(?<![\w.])-", "\N{MINUS SIGN}", number)


def width_em(text: str) -> float:
    """About what Times or Libertine needs. The paper's font is not known."""
    return sum(map(_width_em, text))


def _escaped(text: str) -> str:
    return _LIGATURE.sub(r"\1{}", "".join(map(_character, text)))


@cache
def _character(character: str) -> str:
    return _spelling(character) or "{[}" + code_point(character)[1:]


def _spelling(character: str) -> str | None:
    if " " <= character <= "~":
        return _ASCII.get(character, character)
    if character in _COMMANDS:
        return f"{_COMMANDS[character]}{{}}"
    if math := MATH.get(character) or _greek(character):
        return f"${math}$"
    letter, *marks = list(unicodedata.normalize("NFD", character))
    if letter.isascii() and letter.isalpha() and len(marks) == 1 and marks[0] in _ACCENTS:
        return f"{_ACCENTS[marks[0]]}{{{letter}}}"
    return None


def _greek(character: str) -> str | None:
    match = _GREEK.fullmatch(unicodedata.name(character, ""))
    if not match or (name := match[2].lower()) not in _LATIN_TWINS:
        return None
    command = name.replace("lamda", "lambda")
    if match[1] == "SMALL":
        return "o" if name == "omicron" else f"\\{command}"
    twin = _LATIN_TWINS[name]
    return f"\\{command.title()}" if twin == "." else rf"\mathrm{{{twin}}}"


@cache
def _width_em(character: str) -> float:
    if _spelling(character) is None:
        return width_em(code_point(character))
    if character in _NARROW:
        return 0.27 if character in " .," else 0.33
    if character in _WIDE or character in MATH or character in _COMMANDS:
        return 0.95
    return 0.72 if character.isupper() or character in "&w" else 0.5
