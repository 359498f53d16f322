# SPDX-License-Identifier: Apache-2.0
"""Finds a page's relative links that lead nowhere."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urlsplit

from e2e.manual.pages import Page


def local_links(page: Page) -> Iterator[tuple[str, Path, str]]:
    """The place, the file and the anchor of each."""
    for place, target in page.links():
        url = urlsplit(target)
        if not url.scheme:
            path = page.path.parent / unquote(url.path) if url.path else page.path
            yield place, path.resolve(), unquote(url.fragment)


def dead_links(page: Page) -> Iterator[str]:
    for place, path, anchor in local_links(page):
        if not path.exists():
            yield f"{place}: there is no {path}"
        elif anchor and anchor not in _anchors(path):
            yield f"{place}: {path.name} has no heading #{anchor}"


@cache
def _anchors(path: Path) -> set[str]:
    return Page(path).anchors()
