# SPDX-License-Identifier: Apache-2.0
"""Writes an export into a folder that other files live in too."""

import hashlib
import json
import os
import secrets
from collections.abc import Iterable, Mapping
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from pydantic import TypeAdapter, ValidationError

from boardyard_lab.builds import file_sha256
from boardyard_schemas.problems import BadInputError

LEDGERS = ".boardyard-export"

_Hashes = dict[str, str]
_THE_USERS_FAULT = (PermissionError, FileExistsError, NotADirectoryError, IsADirectoryError)


@dataclass(frozen=True)
class Changes:
    files: dict[Path, bytes]
    stale: tuple[Path, ...] = ()


class Folder:
    """Each export keeps a ledger of what it wrote there, and changes nothing else."""

    def __init__(self, path: Path, owner: str) -> None:
        self.path = path
        self._ledger = path / LEDGERS / f"{_digest(owner.encode())[:16]}.json"
        try:
            self._written = TypeAdapter(_Hashes).validate_json(self._ledger.read_bytes())
        except (OSError, ValidationError):
            self._written = {}

    def is_in_the_way(self, name: str, content: bytes) -> bool:
        """Whether writing this would lose what someone else wrote."""
        path = self.path / name
        ours = (_digest(content), self._written.get(name, ""))
        return os.path.lexists(path) and digest_of(path) not in ours

    def changes(self, files: Mapping[str, bytes], *, force: bool) -> Changes:
        if not force and (taken := [n for n in files if self.is_in_the_way(n, files[n])]):
            others = f" and {len(taken) - 1} more" if len(taken) > 1 else ""
            message = f"This file{others} would be lost: edited, or not written by this export."
            fix = "Export to another folder, or overwrite with --force."
            raise BadInputError.at((), message, fix, str(self.path / taken[0]))
        ledger = json.dumps({name: _digest(files[name]) for name in sorted(files)}, indent=1)
        stale = tuple(
            self.path / name
            for name, digest in self._written.items()
            if name not in files and stays_inside(name) and digest_of(self.path / name) == digest
        )
        targets = {self.path / name: content for name, content in files.items()}
        return Changes(targets | {self._ledger: f"{ledger}\n".encode()}, stale)

    def remove(self, stale: Iterable[Path]) -> None:
        for path in stale:
            path.unlink(missing_ok=True)
            with suppress(OSError):  # at the first that holds anything else
                for parent in path.relative_to(self.path).parents[:-1]:
                    (self.path / parent).rmdir()


def write_all(files: Mapping[Path, bytes]) -> list[Path]:
    """All or none. Returns those that changed: the others keep their times."""
    changed = [path for path, content in files.items() if digest_of(path) != _digest(content)]
    with ExitStack() as undo:
        drafts = [_draft(path, files[path], undo) for path in changed]
        for draft, path in zip(drafts, changed, strict=True):
            draft.replace(_behind_links(path))
        undo.pop_all()
    return changed


def stays_inside(name: str) -> bool:
    path = PurePosixPath(name)
    return bool(path.parts) and not path.is_absolute() and ".." not in path.parts


def digest_of(path: Path) -> str | None:
    """None for anything but a file that can be read."""
    with suppress(OSError):
        if path.is_file():
            return file_sha256(path)
    return None


def _draft(path: Path, content: bytes, undo: ExitStack) -> Path:
    """Beside the file, since a folder may be a link to another disk."""
    target = _behind_links(path)
    if target.exists() and not target.is_file():
        raise BadInputError.at((), "This is not a file.", "Move it, or write elsewhere.", str(path))
    draft = target.with_name(f".draft-{secrets.token_hex(8)}")
    try:
        for folder in reversed([parent for parent in target.parents if not parent.is_dir()]):
            folder.mkdir(exist_ok=True)
            undo.callback(_remove_if_empty, folder)
        undo.callback(draft.unlink, missing_ok=True)
        draft.write_bytes(content)
    except _THE_USERS_FAULT as error:
        why = "a file is in the way" if isinstance(error, FileExistsError) else error.strerror
        fix = "Write to another place."
        raise BadInputError.at((), f"Cannot write this: {why}.", fix, str(path)) from error
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    return draft


def _behind_links(path: Path) -> Path:
    return Path(os.path.realpath(path))


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
