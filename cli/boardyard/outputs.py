# SPDX-License-Identifier: Apache-2.0
"""Refuses a place that a conversion cannot or should not write."""

from pathlib import Path

from boardyard_schemas.problems import BadInputError


def check_folder_of(out: Path) -> None:
    if not out.parent.is_dir():
        raise BadInputError.at((), "Its folder does not exist.", "Create the folder.", str(out))


def check_output(out: Path, source: Path, *, force: bool) -> None:
    check_folder_of(out)
    if out.exists() and out.samefile(source):
        raise BadInputError.at((), "This is the file being read.", "Give another name.", str(out))
    if out.exists() and not force:
        fix = "Give another name, or --force to replace it."
        raise BadInputError.at((), "It exists already.", fix, str(out))
