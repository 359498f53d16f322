# SPDX-License-Identifier: Apache-2.0
"""Folders that are built once for the hash of their inputs. Standard library only."""

import fcntl
import hashlib
import os
import shlex
import shutil
import subprocess
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from boardyard_lab.errors import LabError

Input = str | bytes | Path
"""Text and bytes count as they are; a file by its content; a folder by all its files and names."""

_KEY_DIGITS = 16


def cache_dir() -> Path:
    """Where downloads and builds are kept. It can be deleted whenever no lab is running."""
    if chosen := os.environ.get("BOARDYARD_CACHE"):
        return Path(chosen).expanduser().absolute()
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache").absolute() / "boardyard"


def file_sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def build_path(name: str, inputs: Iterable[Input]) -> Path:
    """Where `cached_build` puts this build. The folder exists only once the build is whole."""
    digest = hashlib.sha256()
    for item in inputs:
        digest.update(hashlib.sha256(_fingerprint(item)).digest())
    return cache_dir() / "builds" / f"{name}-{digest.hexdigest()[:_KEY_DIGITS]}"


def cached_build(name: str, inputs: Iterable[Input], build: Callable[[Path], object]) -> Path:
    """Return the folder for these inputs, first calling `build` on an empty one if there is none.

    The folder is renamed when `build` returns, so nothing in it may hold its own path.
    Other threads and processes that want the same build wait for it.
    """
    final = build_path(name, inputs)
    if final.is_dir():
        return final
    with exclusive(final):
        if not final.is_dir():
            partial = final.with_name(f"{final.name}.partial")
            shutil.rmtree(partial, ignore_errors=True)
            partial.mkdir()
            try:
                build(partial)
                partial.rename(final)
            finally:
                shutil.rmtree(partial, ignore_errors=True)
    return final


def kept_build(name: str, inputs: Iterable[Input], build: Callable[[Path], object]) -> Path:
    """`cached_build` for what changes often, and so is deleted after a week without use."""
    folder = cached_build(name, inputs, build)
    forget_unused(folder, days=7)
    return folder


def forget_unused(used: Path, *, days: float) -> None:
    """Note that a build was just used, and delete those of its name that have long not been."""
    used.touch()
    for other in used.parent.glob(used.name[:-_KEY_DIGITS] + "?" * _KEY_DIGITS):
        with suppress(FileNotFoundError):
            if time.time() - other.stat().st_mtime > days * 86400:
                with exclusive(other):
                    doomed = other.with_name(f"{other.name}.partial")
                    shutil.rmtree(doomed, ignore_errors=True)
                    shutil.rmtree(other.rename(doomed))


@contextmanager
def exclusive(path: Path) -> Iterator[None]:
    """Keep other threads and processes out of `path`. The lock dies with its holder."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        lock = path.with_name(f".{path.name}.lock").open("w")
    except OSError as error:
        raise LabError(
            f"Cannot write to {path.parent}: {error.strerror}. "
            "Set BOARDYARD_CACHE to a folder that you can write to."
        ) from error
    with lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def run_tool(
    command: Sequence[str | Path],
    *,
    cwd: Path | None = None,
    env: Mapping[str, str] | None = None,
    with_stderr: bool = False,
) -> str:
    """Run one step of a build and return what it printed. `env` adds to the environment."""
    words = [str(word) for word in command]
    try:
        done = subprocess.run(
            words,
            cwd=cwd,
            env={**os.environ, "LC_ALL": "C", **(env or {})},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT if with_stderr else subprocess.PIPE,
            text=True,
            errors="replace",
        )
    except OSError as error:
        raise LabError(f"Cannot run {words[0]}: {error.strerror}.") from error
    if done.returncode != 0:
        step = shlex.join([Path(words[0]).name, *words[1:2]])
        last_lines = "\n".join((done.stderr or done.stdout).splitlines()[-15:])
        raise LabError(f"{step} failed with status {done.returncode}:\n{last_lines}")
    return done.stdout


def _fingerprint(item: Input) -> bytes:
    if isinstance(item, str):
        return b"text " + item.encode()
    if isinstance(item, bytes):
        return b"bytes " + item
    if not item.is_dir():
        return b"file " + file_sha256(item).encode()
    names = sorted(path.relative_to(item) for path in item.rglob("*") if path.is_file())
    listing = (f"{name}\0{file_sha256(item / name)}" for name in names)
    return b"folder " + os.fsencode("\0".join(listing))
