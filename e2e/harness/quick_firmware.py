# SPDX-License-Identifier: Apache-2.0
"""`python quick_firmware.py FOLDER` makes firmware sources for `quick` and `quick-signed`."""

import shutil
import sys
from pathlib import Path

from boardyard_lab.images import build_stock_image
from boardyard_lab.shipped import shipped_dir


def write_quick_firmware(folder: Path) -> Path:
    """Returns the system's folder."""
    shutil.copytree(shipped_dir("firmware") / "platform/make", folder / "platform/make")
    system = shutil.copytree(Path(__file__).with_name("quick"), folder / "quick")
    lines = (
        f"STOCK_{part.upper()} := {path}\n" for part, path in build_stock_image().parts.items()
    )
    (system / "stock.mk").write_text("".join(lines))
    return system


if __name__ == "__main__":
    write_quick_firmware(Path(sys.argv[1]))
