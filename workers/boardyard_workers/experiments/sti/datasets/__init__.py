# SPDX-License-Identifier: Apache-2.0
"""Finds a data set of labelled sentences, or pairs of them. Faults are BadInputErrors."""

import os
import re
from pathlib import Path

from boardyard_workers.experiments.sti.datasets.folders import read_folder
from boardyard_workers.experiments.sti.datasets.rows import DataSet, refusal
from boardyard_workers.experiments.sti.hub import NotOnHubError

SHELF_VARIABLE = "BOARDYARD_DATASETS"
SAMPLE = "sample"
_HUB_NAME = re.compile(r"\w[\w.-]*(/\w[\w.-]*){1,2}", re.ASCII)


def load_dataset(name: str) -> DataSet:
    """A folder by its path, or by its name under $BOARDYARD_DATASETS; the sample; the hub's."""
    if name == SAMPLE:
        return read_folder(Path(__file__).with_name(SAMPLE))
    if os.path.isdir(path := os.path.expanduser(name)):  # noqa: PTH111, PTH112 (these never raise)
        return read_folder(Path(path))
    if name.startswith(("/", ".", "~")):
        fix = "Give the whole path of a folder with train.tsv and dev.tsv, on the lab host."
        raise refusal(name, "There is no such folder.", fix)
    shelf = os.environ.get(SHELF_VARIABLE)
    if shelf and (folder := _find_on(Path(shelf), name)):
        return read_folder(folder)
    return _from_hub(name, f"is not in {shelf}" if shelf else "has no folder")


def _plain(name: str) -> str:
    """GLUE's own download calls sst2 SST-2."""
    return re.sub("[-_ ]", "", name).casefold()


def _find_on(shelf: Path, name: str) -> Path | None:
    alike = [f for f in sorted(shelf.glob("*/")) if _plain(f.name) == _plain(name)]
    return next(filter(os.path.isdir, [shelf / name, *alike]), None)


def _from_hub(name: str, not_here: str) -> DataSet:
    # Its libraries are slow to load.
    from boardyard_workers.experiments.sti.datasets.hub import SHORT_NAMES, read_hub

    hub_name = SHORT_NAMES.get(_plain(name), name)
    not_there = "is no name on the Hugging Face hub, which would be OWNER/NAME"
    if _HUB_NAME.fullmatch(hub_name):
        try:
            return read_hub(hub_name)
        except NotOnHubError as error:
            not_there = f"the Hugging Face hub did not give {hub_name}: {error}"
    raise refusal(
        name,
        f"This data set {not_here}, and {not_there}.",
        f"Put train.tsv and dev.tsv in a folder named {name}, and start the lab with "
        f"{SHELF_VARIABLE} set to the folder that holds it.",
    )
