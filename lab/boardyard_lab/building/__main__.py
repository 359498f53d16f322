# SPDX-License-Identifier: Apache-2.0
"""`python -m boardyard_lab.building [IMAGE...]` builds images with no lab."""

import argparse
import sys

from boardyard_lab.building import build_image, firmware_dir, list_images
from boardyard_lab.errors import LabError


def _log(line: str) -> None:
    print(line, file=sys.stderr, flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="python -m boardyard_lab.building",
        description="Build images into the cache, and print where each part lies.",
    )
    parser.add_argument("images", nargs="*", help="All of them, if none is named.")
    names = parser.parse_args().images
    try:
        for name in names or list_images(firmware_dir()):
            for part, path in build_image(name, _log, _log).parts.items():
                print(name, part, path)
    except LabError as error:
        print(error, file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
