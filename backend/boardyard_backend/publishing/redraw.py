# SPDX-License-Identifier: Apache-2.0
# /// script
# requires-python = ">=3.11"
# dependencies = []
# ///
"""Recomputes this bundle's numbers from its runs, checks them, and redraws its tables and figures.

Exits with 1 if any number differs from the one that was exported.
"""

import argparse
import sys
from pathlib import Path


def main() -> int:
    bundle = Path(__file__).resolve().parent
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=bundle / "redrawn", help="default: redrawn/")
    parser.add_argument(
        "--template", choices=("acm", "ieee", "usenix"), help="default: as exported"
    )
    arguments = parser.parse_args()
    if arguments.out.resolve() == bundle:
        parser.error("That would overwrite the files to check. Give --out another folder.")
    sys.dont_write_bytecode = True
    sys.path.insert(0, str(bundle / "code"))
    try:
        from boardyard_backend.publishing.redrawing import redraw

        return redraw(bundle, arguments.out, arguments.template)
    except ModuleNotFoundError as error:
        parser.exit(2, f"{error}. Unpack the whole bundle, and: pip install -r requirements.txt\n")


if __name__ == "__main__":
    sys.exit(main())
