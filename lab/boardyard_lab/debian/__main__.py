# SPDX-License-Identifier: Apache-2.0
"""`python -m boardyard_lab.debian SET...` fetches tool sets and prints a PATH for them."""

import argparse
import sys
from concurrent.futures import ThreadPoolExecutor

from boardyard_lab.debian.sets import BY_NAME
from boardyard_lab.debian.tools import provide
from boardyard_lab.errors import LabError


def _bin_folder(name: str) -> str:
    def show(line: str) -> None:
        sys.stderr.write(f"{name}: {line}\n")

    return str(provide(BY_NAME[name], show).bin)


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="python -m boardyard_lab.debian",
        description="Fetch tool sets from Debian, and print their program folders for PATH.",
    )
    parser.add_argument("sets", nargs="+", type=str.lower, choices=BY_NAME)
    try:
        with ThreadPoolExecutor() as pool:
            print(":".join(pool.map(_bin_folder, parser.parse_args().sets)))
    except LabError as error:
        print(error, file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
