# SPDX-License-Identifier: Apache-2.0
"""`python -m boardyard_lab.building [IMAGE...]` builds images with no lab."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from boardyard_lab.building import Inputs, build_image, firmware_dir, list_images
from boardyard_lab.errors import LabError
from boardyard_schemas.problems import BadInputError


def _log(line: str) -> None:
    print(line, file=sys.stderr, flush=True)


def _read_inputs(key: str | None, files: Sequence[Path]) -> Inputs:
    from boardyard_schemas.recordings.devices.catalog import Catalog
    from boardyard_schemas.recordings.inspecting.inspector import Inspector
    from boardyard_schemas.recordings.reader import Recording
    from boardyard_schemas.recordings.signing import load_public
    from boardyard_schemas.recordings.soundness import refuse_to_build_in

    if key is None:
        message = "Recordings go into an image only with the key that signed them."
        raise BadInputError.at((), message, "Give --key.")
    public, catalog = load_public(key), Catalog(())
    for file in files:
        if not file.is_file():
            raise BadInputError.at((), "This is no file.", "Check its path.", str(file))
    newest = {file.name: file for file in sorted(files, key=lambda file: file.stat().st_mtime)}
    for file in newest.values():
        refuse_to_build_in(Inspector(Recording.open(file), catalog).verdict([public]), str(file))
    return Inputs(bytes.fromhex(public), newest)


def _choose(named: Sequence[str], left_out: Sequence[str]) -> list[str]:
    chosen = list(named or list_images(firmware_dir()))
    if unknown := [name for name in left_out if name not in chosen]:
        message = f"--except names {unknown[0]}, which would not be built."
        raise BadInputError.at((), message, f"Choose among {', '.join(chosen)}.")
    return [name for name in chosen if name not in left_out]


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="python -m boardyard_lab.building",
        description="Build images into the cache, and print where each part lies.",
    )
    parser.add_argument("images", nargs="*", help="All of them, if none is named.")
    parser.add_argument(
        "--except",
        action="append",
        default=[],
        dest="left_out",
        metavar="IMAGE",
        help="An image to leave unbuilt.",
    )
    parser.add_argument("--key", metavar="PEM_OR_HEX", help="A public key, or a file of one.")
    parser.add_argument(
        "--recording",
        action="extend",
        nargs="+",
        type=Path,
        default=[],
        metavar="FILE",
        help="Recordings that the key has signed.",
    )
    given = parser.parse_args()
    try:
        has_inputs = given.key is not None or given.recording
        inputs = _read_inputs(given.key, given.recording) if has_inputs else Inputs()
        for name in _choose(given.images, given.left_out):
            for part, path in build_image(name, _log, _log, inputs).parts.items():
                print(name, part, path)
    except BadInputError as error:
        print(error, file=sys.stderr)
        return 2
    except LabError as error:
        print(error, file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
