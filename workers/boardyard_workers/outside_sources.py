# SPDX-License-Identifier: Apache-2.0
"""The source files of users' own experiments, as they were when the worker loaded them."""

import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

_MOST_FILES = 2000


class OutsideSources:
    """The worker notes them, and `boardyard up` restarts it when they change."""

    def __init__(self, state_dir: Path) -> None:
        self._note = state_dir / "outside-sources.json"

    def note(self, modules: Iterable[str]) -> None:
        packages = {module.partition(".")[0] for module in modules} - {__package__}
        files = [str(file) for package in sorted(packages) for file in _files_of(package)]
        with suppress(OSError):  # a full disk must not keep the worker from starting
            self._note.parent.mkdir(parents=True, exist_ok=True)
            self._note.write_text(json.dumps(_edited_at(files[:_MOST_FILES])))

    def have_changed(self) -> bool:
        try:
            noted = json.loads(self._note.read_text())
        except (OSError, ValueError):  # the worker is starting
            return False
        return bool(noted != _edited_at(noted))

    def forget(self) -> None:
        self._note.unlink(missing_ok=True)


def _files_of(package: str) -> Iterator[Path]:
    with suppress(ImportError, ValueError):
        if spec := find_spec(package):
            if spec.origin:
                yield Path(spec.origin)
            for folder in spec.submodule_search_locations or ():
                yield from Path(folder).rglob("*.py")


def _edited_at(files: Iterable[str]) -> dict[str, int | None]:
    times: dict[str, int | None] = dict.fromkeys(files)
    for file in times:
        with suppress(OSError):
            times[file] = Path(file).stat().st_mtime_ns
    return times
