# SPDX-License-Identifier: Apache-2.0
r"""Numbers for a paper's prose: `\bySpeedup` for a number item, `\byresult{KEY}` for any cell."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from urllib.parse import quote

from boardyard_backend.publishing.latex.text import escaped, signed
from boardyard_schemas.analysis.answers import Answer, Cell

_FIELDS = ("value", "low", "high", "n", "unit", "origin")
_DIGITS = ("Zero", "One", "Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine")
_LOST_SPACE = re.compile(r"^ | $|(?<= ) ")
_NO_BOUND = r"\textemdash{}"

# Every export brings these, and the first one's serve. Two may give one name different numbers,
# which is an error only where that name is used. Each line ends in % so that it adds no space.
_DEFINITIONS = r"""% Made by Boardyard. It needs no package.
% \byresult{KEY} prints any cell below; \byresult[FIELD]{KEY} its low, high, n, unit or origin.
% To tell two exports apart, put \def\byscope{Old} before one: \byOldNAME, \byresult{Old/KEY}.
\begingroup\makeatletter
\ifdefined\byresult\else
\protected\gdef\byresult#1#{\by@option#1[value]\relax}%
\gdef\by@option[#1]#2\relax#3{\ifcsname by@field@#1\endcsname
  \ifcsname by@cell@\detokenize{#3}\endcsname
    \csname by@field@#1\expandafter\expandafter\expandafter\endcsname
    \csname by@cell@\detokenize{#3}\endcsname
  \else\by@error{There is no result '\detokenize{#3}'. See numbers.tex for the keys}\fi
  \else\by@error{There is no field '#1'. Use low, high, n, unit or origin}\fi}%
\protected\gdef\by@error#1{\PackageError{boardyard}{#1}{}\textbf{??}}%
\gdef\by@field@value#1#2#3#4#5#6{#1}\gdef\by@field@low#1#2#3#4#5#6{#2}%
\gdef\by@field@high#1#2#3#4#5#6{#3}\gdef\by@field@n#1#2#3#4#5#6{#4}%
\gdef\by@field@unit#1#2#3#4#5#6{#5}\gdef\by@field@origin#1#2#3#4#5#6{#6}%
\protected\gdef\by@clash{\by@error{Two exports differ on this. Give one a \string\byscope}}%
\gdef\by@define#1#2#3{\def\by@new{#2}%
  \ifcsname#1\endcsname\expandafter\ifx\csname#1\endcsname\by@new\else\def\by@new{#3}\fi\fi
  \global\expandafter\let\csname#1\endcsname\by@new}%
\fi
\providecommand\byscope{}%
\def\number@#1#2{\by@define{by\byscope#1}{#2}{\by@clash}}%
\def\cell@#1#2{\by@define{by@cell@\if\relax\byscope\relax\else\byscope/\fi\detokenize{#1}}{#2}%
  {\by@clash\by@clash\by@clash\by@clash\by@clash\by@clash}}%
"""


def numbers(answers: Mapping[str, Answer]) -> str:
    stems = macro_stems(name for name, each in answers.items() if each.exhibit.kind == "number")
    lines = []
    for name, answer in answers.items():
        lines.append(f"% {name} ({', '.join(answer.origins) or 'no data'})")
        for key, cell in _keyed_cells(name, answer):
            fields = _fields(cell)
            if key == name and name in stems:
                for macro, field in zip(_macros(stems[name]), fields, strict=True):
                    lines.append(rf"\number@{{{macro}}}{{{field}}}% \by{macro}")
            lines.append(rf"\cell@{{{key}}}{{{''.join(f'{{{each}}}' for each in fields)}}}%")
    return _DEFINITIONS + "\n".join([*lines, r"\endgroup"]) + "\n"


def macro_stems(names: Iterable[str]) -> dict[str, str]:
    """Names that would share a macro all get a suffix, so none can take over another's number."""
    stems = {name: _letters(name) for name in names}
    claims = Counter(macro for stem in stems.values() for macro in _macros(stem))
    return {
        name: stem + _suffix(name) if any(claims[each] > 1 for each in _macros(stem)) else stem
        for name, stem in stems.items()
    }


def _letters(name: str) -> str:
    words = re.findall(r"[A-Za-z]+|[0-9]", name)
    return "".join(_DIGITS[int(w)] if w.isdigit() else w[0].upper() + w[1:] for w in words)


def _suffix(name: str) -> str:
    digest = hashlib.sha256(name.encode()).digest()
    return "X" + "".join(chr(ord("a") + byte % 26) for byte in digest[:6])


def _macros(stem: str) -> list[str]:
    return [stem, *(stem + field.title() for field in _FIELDS[1:])]


def _keyed_cells(name: str, answer: Answer) -> Iterator[tuple[str, Cell]]:
    pivot = answer.pivot
    for row, cells in zip(pivot.rows.values, pivot.cells, strict=True):
        for column, cell in zip(pivot.columns.values, cells, strict=True):
            yield "/".join([name, *map(_key_part, row + column)]), cell


def _key_part(value: str) -> str:
    """As in a URL but with ! for %, which leaves only what TeX reads as it stands."""
    quoted = quote(value, safe=" &+=,:()[]").replace("~", "%7E")
    return _LOST_SPACE.sub("%20", quoted).replace("%", "!")


def _fields(cell: Cell) -> list[str]:
    shown = cell.shown
    return [
        escaped(signed(shown.text)),
        escaped(signed(shown.low_text)) or _NO_BOUND,
        escaped(signed(shown.high_text)) or _NO_BOUND,
        str(len(cell.runs)),
        escaped(shown.unit),
        cell.origin or "missing",
    ]
