# SPDX-License-Identifier: Apache-2.0
"""Writes the vectors' files beside this one, or into the folder given."""

import sys
from pathlib import Path

import faults
import sound

HEAD = "# SPDX-License-Identifier: Apache-2.0\n# Made by write.py; see README.md.\n"

if __name__ == "__main__":
    folder = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parent
    for name, vectors in (
        ("sound", sound.vectors()),
        ("faults", faults.vectors()),
        ("checksums", faults.checksum_vectors()),
    ):
        (folder / f"{name}.txt").write_text("\n".join([HEAD, *vectors]), encoding="utf-8")
