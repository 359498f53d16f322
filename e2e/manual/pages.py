# SPDX-License-Identifier: Apache-2.0
"""The manual's pages, parsed. CONTRIBUTING.md lists the marks that a block may have."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.token import Token

ROOT = Path(__file__).parents[2]
_MARK = re.compile(r"<!-- (not run|exit|file|copy of): (\S.*) -->\s*")


@dataclass(frozen=True)
class Block:
    place: str
    language: str
    text: str
    marks: dict[str, str]
    output: str
    """The `text` block that follows it at once, if there is one."""


class Page:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._tokens = MarkdownIt().enable("table").parse(path.read_text())

    def blocks(self) -> Iterator[Block]:
        marks = {}
        for token, after in zip(self._tokens, [*self._tokens[1:], None], strict=False):
            if token.type == "html_block" and token.content.startswith("<!--"):
                if not (mark := _MARK.fullmatch(token.content)):
                    raise ValueError(f"{self._place(token)}: unknown mark {token.content}")
                marks[mark[1]] = mark[2]
                continue
            if token.type == "fence":
                output = after.content if after and after.info == "text" else ""
                yield Block(self._place(token), token.info, token.content, marks, output)
            marks = {}

    def code_spans(self) -> Iterator[tuple[str, str]]:
        return ((at, span.content) for at, span in self._inline() if span.type == "code_inline")

    def links(self) -> Iterator[tuple[str, str]]:
        for place, token in self._inline():
            if target := token.attrGet("href") or token.attrGet("src"):
                yield place, str(target)

    def anchors(self) -> set[str]:
        """As GitHub makes them."""
        titles = Counter(
            "".join(part.content for part in title.children or ())
            for opening, title in zip(self._tokens, self._tokens[1:], strict=False)
            if opening.type == "heading_open"
        )
        return {
            re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") + (f"-{n}" if n else "")
            for title, count in titles.items()
            for n in range(count)
        }

    def _inline(self) -> Iterator[tuple[str, Token]]:
        for token in self._tokens:
            for child in token.children or ():
                yield self._place(token), child

    def _place(self, token: Token) -> str:
        return f"{self.path}:{token.map[0] + 1}" if token.map else str(self.path)


def every_page() -> list[Path]:
    return [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted(ROOT.glob("docs/**/*.md"))]


def guides() -> list[Path]:
    """The README, and then the pages directly under docs/, in the order of the index."""
    docs = ROOT / "docs"
    linked = (docs / target for _, target in Page(docs / "README.md").links())
    return [ROOT / "README.md", *(path for path in linked if path.parent == docs)]
