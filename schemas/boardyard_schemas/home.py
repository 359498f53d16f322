# SPDX-License-Identifier: Apache-2.0
"""Where a lab keeps its data."""

import os
from pathlib import Path


def default_home() -> Path:
    """$BOARDYARD_HOME, or else a folder under the user's data folder."""
    if home := os.environ.get("BOARDYARD_HOME"):
        return Path(home).expanduser().absolute()
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share") / "boardyard"
