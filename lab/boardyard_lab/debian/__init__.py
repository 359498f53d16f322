# SPDX-License-Identifier: Apache-2.0
"""Programs from Debian, unpacked into the user's cache without root.

Set-up imports this package before any library is installed: use the standard library only.
"""

from boardyard_lab.builds import cache_dir
from boardyard_lab.debian.archive import Progress, quietly
from boardyard_lab.debian.packages import Unpacked, fetch_packages, fetch_source
from boardyard_lab.debian.sets import (
    BROWSER,
    BUILD_TOOLS,
    CHECKS,
    CLIENTS,
    COMPILERS,
    COMPOSE,
    EMULATOR,
    PIP,
    POSTGRES,
    PROXY,
    SERVERS,
    SIGROK,
    TEX,
    UNPACKERS,
)
from boardyard_lab.debian.tools import Tools, ToolSet, installed, provide

__all__ = [
    "BROWSER",
    "BUILD_TOOLS",
    "CHECKS",
    "CLIENTS",
    "COMPILERS",
    "COMPOSE",
    "EMULATOR",
    "PIP",
    "POSTGRES",
    "PROXY",
    "SERVERS",
    "SIGROK",
    "TEX",
    "UNPACKERS",
    "Progress",
    "ToolSet",
    "Tools",
    "Unpacked",
    "cache_dir",
    "fetch_packages",
    "fetch_source",
    "installed",
    "provide",
    "quietly",
]
