# SPDX-License-Identifier: Apache-2.0
"""The source files of users' own experiments, as they were when the worker loaded them."""

import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from importlib.util import find_spec
from itertools import islice
from pathlib import Path

_MOST_FILES = 2000


class OutsideSources:
    """The worker notes them, and `boardyard up` restarts it when they change."""

    def __init__(self, state_dir: Path) -> None:
        self._note = state_dir / "outside-sources.json"

    def note(self, modules: Iterable[str]) -> None:
        packages = {module.partition(".")[0] for module in modules} - {__package__}
        roots = [root for package in sorted(packages) for root in _roots_of(package)]
        with suppress(OSError):  # a full disk must not keep the worker from starting
            self._note.parent.mkdir(parents=True, exist_ok=True)
            self._note.write_text(json.dumps([roots, _edited_at(roots)]))

    def have_changed(self) -> bool:
        try:
            roots, noted = json.loads(self._note.read_text())
        except (OSError, ValueError):  # the worker is starting
            return False
        return bool(noted != _edited_at(roots))

    def forget(self) -> None:
        self._note.unlink(missing_ok=True)


def _roots_of(package: str) -> Iterator[str]:
    """Its folders, or its one file."""
    with suppress(ImportError, ValueError):
        if spec := find_spec(package):
            yield from spec.submodule_search_locations or filter(None, [spec.origin])


def _edited_at(roots: Iterable[str]) -> dict[str, int]:
    times = {}
    for root in map(Path, roots):
        for file in islice(root.rglob("*.py"), _MOST_FILES) if root.is_dir() else [root]:
            with suppress(OSError):
                times[str(file)] = file.stat().st_mtime_ns
    return times
