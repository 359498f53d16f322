# SPDX-License-Identifier: Apache-2.0
"""Debian packages as a system.mk names them: NAME[:ARCHITECTURE][@SUITE[/COMPONENT]]."""

from collections import defaultdict
from collections.abc import Iterable

from boardyard_lab.debian import Progress, Unpacked, fetch_packages, fetch_source
from boardyard_lab.images.stock_sources import SUITE


def fetch_binaries(
    words: Iterable[str], progress: Progress, *, with_libraries: bool
) -> list[Unpacked]:
    """One tree for each place that the packages come from."""
    by_origin = defaultdict(set)
    for qualified, suite, component in map(_split, words):
        name, _, architecture = qualified.partition(":")
        by_origin[suite, component, architecture or "arm64"].add(name)
    return [
        fetch_packages(
            sorted(names),
            suite=suite,
            architecture=architecture,
            component=component,
            with_dependencies=with_libraries,
            progress=progress,
        )
        for (suite, component, architecture), names in sorted(by_origin.items())
    ]


def fetch_sources(words: Iterable[str], progress: Progress) -> dict[str, Unpacked]:
    return {
        name: fetch_source(name, suite=suite, progress=progress)
        for name, suite, _ in map(_split, words)
    }


def _split(word: str) -> tuple[str, str, str]:
    name, _, origin = word.partition("@")
    suite, _, component = origin.partition("/")
    return name, suite or SUITE, component or "main"
