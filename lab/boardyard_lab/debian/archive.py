# SPDX-License-Identifier: Apache-2.0
"""Signed lists and checked downloads, through an apt root of our own."""

import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

from boardyard_lab.builds import cache_dir, exclusive, run_tool
from boardyard_lab.debian import mirror
from boardyard_lab.debian.index import Download, Index
from boardyard_lab.errors import LabError

Progress = Callable[[str], None]
"""Takes one short line of status for a person."""

SOURCE = "source"
"""In place of an architecture, for source packages."""

_APT_HELPER = "/usr/lib/apt/apt-helper"
_CONNECTIONS = 6
# Point releases remove packages from the mirror, so an old list names files that are gone.
_LIST_LIFETIME_S = 3600
_NETWORK_HINT = "Check the network, or set BOARDYARD_DEBIAN_MIRROR to another mirror."


def quietly(_line: str) -> None:
    """The `Progress` that shows nothing."""


class Archive:
    """One component of a suite of Debian, for one architecture or for `SOURCE`."""

    def __init__(self, suite: str, architecture: str, component: str = "main") -> None:
        mirror.require_apt()
        self._suite = suite
        self._architecture = architecture
        self._component = component
        self._mirror = mirror.mirror_address()
        self._root = (
            cache_dir() / "apt" / f"{suite}-{architecture}-{component}".removesuffix("-main")
        )
        self._env = {"APT_CONFIG": str(self._root / "apt.conf")}

    def index(self, progress: Progress = quietly) -> Index:
        """The suite's package list, with its signature checked."""
        listing = self._root / "Packages"
        progress(f"Reading the package list of Debian {self._suite}")
        with exclusive(self._root):
            source_changed = self._configure()
            updated = listing.stat().st_mtime if listing.exists() else 0
            if source_changed or time.time() - updated > _LIST_LIFETIME_S:
                self._update(listing)
            return Index(listing.read_text(encoding="utf-8", errors="replace"))

    def download(
        self, packages: Sequence[Download], folder: Path, progress: Progress = quietly
    ) -> dict[str, Path]:
        """Fetch what `index()` lists into `folder`, check the hashes, and return files by name."""
        folder.mkdir(parents=True, exist_ok=True)
        files = {package.name: folder / package.saved_as for package in packages}
        by_size = sorted(packages, key=lambda package: -package.size)
        shares = [by_size[first::_CONNECTIONS] for first in range(min(_CONNECTIONS, len(by_size)))]
        total_mb = max(1, sum(package.size for package in packages) // 10**6)
        with ThreadPoolExecutor(_CONNECTIONS) as pool:
            jobs = [pool.submit(self._fetch, share, files) for share in shares]
            while wait(jobs, timeout=0.5).not_done:
                progress(f"Downloading {_bytes_in(folder) // 10**6} of {total_mb} MB")
        for job in jobs:
            job.result()
        return files

    def _fetch(self, packages: Sequence[Download], files: dict[str, Path]) -> None:
        command: list[str | Path] = [_APT_HELPER, "download-file"]
        for package in packages:
            address = f"{self._mirror}/{quote(package.filename)}"
            command += [address, files[package.name], f"SHA256:{package.sha256}"]
        try:
            run_tool(command, env=self._env)
        except LabError as error:
            (self._root / "expired").touch()
            raise LabError(f"A download from Debian failed. {_NETWORK_HINT}\n{error}") from error

    def _configure(self) -> bool:
        """Write apt's settings. Return whether the list at hand can no longer be trusted."""
        (self._root / "lists/partial").mkdir(parents=True, exist_ok=True)
        (self._root / "nothing").mkdir(exist_ok=True)
        is_source = self._architecture == SOURCE
        architecture = mirror.host_architecture() if is_source else self._architecture
        settings = {
            "Dir::Etc::Main": "/dev/null",
            "Dir::Etc::Parts": self._root / "nothing",
            "Dir::Etc::SourceParts": self._root / "nothing",
            "Dir::Etc::SourceList": self._root / "sources.list",
            "Dir::State::Lists": self._root / "lists",
            "Dir::State::Status": "/dev/null",
            "Dir::Cache": self._root,
            "pkgCacheFile::Generate": "false",
            "APT::Architecture": architecture,
            "APT::Sandbox::User": "root",  # stay who we are: apt's own user cannot write here
            "APT::Update::Error-Mode": "any",
            "Acquire::Languages": "none",
            "Acquire::PDiffs": "false",
            "Acquire::Retries": "3",
        }
        lines = [f'{key} "{value}";' for key, value in settings.items()]
        _write_if_changed(self._root / "apt.conf", [*lines, *mirror.network_settings()])
        options = f"arch={architecture} signed-by={quote(str(mirror.keyring()))}"
        kind = "deb-src" if is_source else "deb"
        source = f"{kind} [{options}] {self._mirror} {self._suite} {self._component}"
        changed = _write_if_changed(self._root / "sources.list", [source])
        return changed or (self._root / "expired").exists()

    def _update(self, listing: Path) -> None:
        listing.unlink(missing_ok=True)
        (self._root / "expired").unlink(missing_ok=True)
        try:
            run_tool(["apt-get", "update"], env=self._env)
        except LabError as error:
            raise LabError(
                f"Cannot get a signed package list of Debian {self._suite}. "
                f"{_NETWORK_HINT}\n{error}"
            ) from error
        kind = "Sources" if self._architecture == SOURCE else "Packages"
        verified = sorted((self._root / "lists").glob(f"*_{kind}*"))
        partial = listing.with_suffix(".partial")
        partial.write_text(run_tool([_APT_HELPER, "cat-file", *verified]), encoding="utf-8")
        partial.rename(listing)


def _write_if_changed(path: Path, lines: Sequence[str]) -> bool:
    text = "".join(f"{line}\n" for line in lines)
    if path.exists() and path.read_text() == text:
        return False
    partial = path.with_suffix(".partial")
    partial.touch(mode=0o600)  # a proxy's address may hold a password
    partial.write_text(text)
    partial.rename(path)
    return True


def _bytes_in(folder: Path) -> int:
    total = 0
    for path in folder.iterdir():
        with suppress(FileNotFoundError):
            total += path.stat().st_size
    return total
