# SPDX-License-Identifier: Apache-2.0
"""One pseudonym for each name, wherever it stands, and for whatever looks like an address."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from boardyard_backend.analysis.factors import in_order, number_in

# Every lab has these, and in a title or a parameter they are ordinary words.
_COMMON = {"admin", "root", "user", "local", "localhost", "host", "lab", "board", "server", "the"}
_SHORT_DIGEST = 7
_REST = r"[^\s\"'<>,;()]*[^\s\"'<>,;().:]"
_MONTH = (
    "(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    "|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
_DAY = r"\d{1,2}(?:st|nd|rd|th)?"
_HOST = r"(?<![\w.-])(?:[a-z0-9-]{1,63}\.)"
_SHAPES = {
    "url": rf"\b[a-z][a-z0-9+]{{1,15}}://{_REST}|\bwww\.{_REST}",
    "address": (
        rf"(?<![\w.+-])[\w.+-]+@(?:[a-z0-9-]+\.)+[a-z]{{2,}}\b(?::{_REST})?"
        r"|(?<![\d.])\d{1,3}(?:\.\d{1,3}){3}(?!\.?\d)"
        r"|(?<![\w:])(?:[0-9a-f]{1,4}:){5,7}[0-9a-f]{1,4}\b"
        r"|(?<![\w:])(?:[0-9a-f]{1,4}:){1,6}(?::[0-9a-f]{1,4}){1,6}\b"
        rf"|{_HOST}{{1,9}}(?:edu|com|org|gov|local|lan|internal)\b(?:\.[a-z]{{2}}\b)?(?:/{_REST})?"
    ),
    "path": (
        rf"(?<![\w)\]%])(?:~\w*|\.{{0,2}})/(?=[\w.]){_REST}|(?:\b[a-z]:|\\)\\{_REST}"
        r"|(?<![\w./-])(?:[\w.-]+/)+[\w-]+\.[a-z]\w{0,4}\b"
    ),
    "date": (
        r"(?<!\d)(?:19|20)\d\d[-/.]?(?:0[1-9]|1[0-2])[-/.]?(?:[0-2]\d|3[01])"
        r"(?:[T ]\d\d:?\d\d(?::?\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:?\d\d)?)?(?!\d)"
        r"|\b\d{1,2}[/.]\d{1,2}[/.](?:19|20)\d\d\b"
        rf"|\b(?:{_DAY} {_MONTH}|{_MONTH} {_DAY})(?:,? \d{{4}})?\b|\b{_MONTH} \d{{4}}\b"
    ),
    "digest": r"(?<![a-z0-9.])(?=\d*[a-f])(?=[a-f]*\d)[0-9a-f]{7,}(?![a-z0-9])",
    # Names such as model.cache.io and power@cpu look like these too, so names are spared them.
    "place": (
        rf"{_HOST}{{2,9}}(?:[a-z]{{2}}|net)\b(?:/{_REST})?|{_HOST}(?:[a-z]{{2}}|net)/{_REST}"
        rf"|(?<![\w.-])[a-z][a-z0-9.-]*@[a-z][\w-]*(?::{_REST})?"
    ),
}


class Pseudonyms:
    def __init__(self, known: Mapping[str, Iterable[str]]) -> None:
        """`known` has the lab's names, by what they are names of."""
        self._given = defaultdict[str, dict[str, str]](dict)
        self._words: dict[str, str] = {}
        for kind, names in known.items():
            for name in in_order(names):
                pseudonym = self.of(kind, name)
                for word in _words_in(kind, name):
                    self._words.setdefault(word.lower(), pseudonym)
        words = "|".join(map(_as_a_word, sorted(self._words, key=lambda word: (-len(word), word))))
        shapes = [f"(?P<{kind}>{shape})" for kind, shape in _SHAPES.items()]
        self._in_text = re.compile("|".join([*shapes, words or "(?!)"]), re.IGNORECASE)
        self._in_names = re.compile("|".join([*shapes[:-1], words or "(?!)"]), re.IGNORECASE)

    def of(self, kind: str, name: str) -> str:
        given = self._given[kind]
        return given.setdefault(name, f"{kind}-{len(given) + 1}")

    def scrubbed(self, text: str, *, is_name: bool = False) -> str:
        return (self._in_names if is_name else self._in_text).sub(self._replacement, text)

    def _replacement(self, match: re.Match[str]) -> str:
        found = match[0].lower()
        known = self._words.get(found)
        if match.lastgroup == "digest":
            known = known or self._words.get(found[:_SHORT_DIGEST])
        return known or self.of(match.lastgroup or "name", found)


def _words_in(kind: str, name: str) -> Iterator[str]:
    """The forms in which people would write the name in a sentence."""
    words = [name]
    if kind == "person":
        words += re.findall(r"[^\W\d_]{3,}", name.partition("@")[0])
    elif kind == "host":
        words.append(name.partition(".")[0])
    elif kind in ("commit", "digest"):
        words.append(name[:_SHORT_DIGEST])
    elif kind in ("campaign", "image") and name.isalpha():
        return  # such as "latency", which a title means as a word
    for word in words:
        is_number = number_in(word) is not None and len(word) < _SHORT_DIGEST
        if len(word) > 1 and word.lower() not in _COMMON and not is_number:
            yield word


def _as_a_word(word: str) -> str:
    """Finds pi-1 in "pi-1's", but not in "pi-10"; and alice in "alices-board"."""
    before = r"(?<!\d)" if word[0].isdigit() else r"(?<![a-z])" if len(word) < 5 else ""
    after = r"(?!\d)" if word[-1].isdigit() else r"(?![a-z])" if len(word) < 5 else ""
    return f"{before}{re.escape(word)}{after}"
