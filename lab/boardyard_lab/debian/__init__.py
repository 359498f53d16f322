# SPDX-License-Identifier: Apache-2.0
"""Programs from Debian, unpacked into the user's cache without root.

Set-up imports this package before any library is installed: use the standard library only.
"""

from boardyard_lab.builds import cache_dir
from boardyard_lab.debian.archive import Progress, quietly
from boardyard_lab.debian.sets import (
    BROWSER,
    CHECKS,
    COMPILERS,
    COMPOSE,
    EMULATOR,
    PIP,
    POSTGRES,
    PROXY,
    SERVERS,
    SIGROK,
    TEX,
)
from boardyard_lab.debian.tools import Tools, ToolSet, installed, provide

__all__ = [
    "BROWSER",
    "CHECKS",
    "COMPILERS",
    "COMPOSE",
    "EMULATOR",
    "PIP",
    "POSTGRES",
    "PROXY",
    "SERVERS",
    "SIGROK",
    "TEX",
    "Progress",
    "ToolSet",
    "Tools",
    "cache_dir",
    "installed",
    "provide",
    "quietly",
]
