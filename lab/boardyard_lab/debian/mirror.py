# SPDX-License-Identifier: Apache-2.0
"""What this machine's own apt knows about reaching Debian."""

import os
import re
import shutil
from pathlib import Path

from boardyard_lab.builds import run_tool
from boardyard_lab.errors import LabError

_DEBIAN_SUITES = {"bookworm", "trixie", "forky", "oldstable", "stable", "testing", "sid"}
_KEYRING = Path("/usr/share/keyrings/debian-archive-keyring.gpg")
_NETWORK_SETTING = re.compile(r"Acquire::(https?|ftp|Force|Proxy)", re.IGNORECASE)


def require_apt() -> None:
    if not (shutil.which("apt-get") and shutil.which("dpkg-deb")):
        raise LabError("Boardyard fetches its tools with apt and dpkg. Run it on Debian 12 or 13.")


def host_architecture() -> str:
    require_apt()
    return run_tool(["dpkg", "--print-architecture"]).strip()


def mirror_address() -> str:
    if chosen := os.environ.get("BOARDYARD_DEBIAN_MIRROR"):
        return chosen.rstrip("/")
    fields = "$(RELEASE) $(COMPONENT) $(REPO_URI)"
    sources = run_tool(["apt-get", "indextargets", "--no-release-info", "--format", fields])
    found = [
        words[2].rstrip("/")
        for words in map(str.split, sources.splitlines())
        if len(words) == 3
        and words[0] in _DEBIAN_SUITES
        and words[1] == "main"
        and not words[2].startswith("cdrom:")
    ]
    if not found:
        raise LabError(
            "This machine's apt sources name no Debian mirror. "
            "Set BOARDYARD_DEBIAN_MIRROR to the address of one."
        )
    # Vendors' repositories borrow Debian's suite names; the archive itself is at /debian.
    return min(found, key=lambda address: not re.search(r"//[^/]+/debian$|/debian\.list$", address))


def keyring() -> Path:
    path = Path(os.environ.get("BOARDYARD_DEBIAN_KEYRING") or _KEYRING).absolute()
    if not path.is_file():
        raise LabError(
            f"There is no keyring at {path} to check Debian's signatures with. "
            "Install debian-archive-keyring, or set BOARDYARD_DEBIAN_KEYRING."
        )
    return path


def network_settings() -> list[str]:
    """The system's proxy and transport settings, as lines for apt.conf."""
    lines = run_tool(["apt-config", "dump", "--no-empty"]).splitlines()
    return [line for line in lines if _NETWORK_SETTING.match(line)]
