# SPDX-License-Identifier: Apache-2.0
"""Puts the built console and the shipped sources into a wheel. A checkout finds them in place."""

from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

SHIPPED = {
    "frontend/dist": "boardyard_backend/console_files",
    "lab/inventory": "boardyard_lab/inventory",
    "lab/campaigns": "boardyard_lab/campaigns",
}


class ShippedFiles(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            return
        if not Path(self.root, "frontend/dist/index.html").is_file():
            raise RuntimeError("The console has not been built. Run 'make setup' first.")
        build_data["force_include"].update(SHIPPED)
        for folder in Path(self.root, "firmware").iterdir():
            if folder.is_dir() and folder.name != "build":
                build_data["force_include"][str(folder)] = f"boardyard_lab/firmware/{folder.name}"
