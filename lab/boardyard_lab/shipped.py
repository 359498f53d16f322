# SPDX-License-Identifier: Apache-2.0
"""Folders of sources and YAML that come with Boardyard."""

from pathlib import Path
from typing import Literal

_PACKAGE = Path(__file__).resolve().parent
_IN_CHECKOUT = {
    "firmware": "firmware",
    "inventory": "lab/inventory",
    "campaigns": "lab/campaigns",
    "systems": "lab/systems",
}


def shipped_dir(name: Literal["firmware", "inventory", "campaigns", "systems"]) -> Path:
    """The folder inside this package when installed from a wheel, else its place in a checkout."""
    if (_PACKAGE / "firmware").is_dir():
        return _PACKAGE / name
    return _PACKAGE.parents[1] / _IN_CHECKOUT[name]
