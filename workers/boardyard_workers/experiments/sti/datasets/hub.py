# SPDX-License-Identifier: Apache-2.0
"""Data sets that the Hugging Face hub keeps as Parquet."""

from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from boardyard_workers.experiments.sti.datasets.rows import (
    LABEL_FIX,
    DataSet,
    Row,
    find_columns,
    no_columns,
    refusal,
    row_of,
)
from boardyard_workers.experiments.sti.hub import download

_GLUE_TASKS = ("cola", "mnli", "mrpc", "qnli", "qqp", "rte", "wnli")
SHORT_NAMES = {"sst2": "stanfordnlp/sst2"} | {task: f"nyu-mll/glue/{task}" for task in _GLUE_TASKS}
_TRAIN, _DEV = ("train",), ("validation", "validation_matched")


def read_hub(name: str) -> DataSet:
    """`name` is OWNER/NAME, or OWNER/NAME/SUBSET."""
    owner, repository, *subset = name.split("/", 2)
    folder = subset[0] if subset else "*"
    patterns = [f"{folder}/{split}-*.parquet" for split in _TRAIN + _DEV]
    snapshot = download(f"{owner}/{repository}", "dataset", patterns)
    source = f"{name} on the Hugging Face hub"

    def split_of(splits: tuple[str, ...]) -> list[Row]:
        files = sorted(f for split in splits for f in snapshot.glob(f"{folder}/{split}-*.parquet"))
        subsets = sorted({file.parent.name for file in files})
        if len(subsets) > 1:
            fix = f"Name one, as in {name}/{subsets[0]}."
            raise refusal(source, f"It has {len(subsets)} subsets.", fix)
        rows = [row for file in files for row in _read_parquet(file, f"{source}, {file.name}")]
        if not rows:
            fix = "Save it as train.tsv and dev.tsv in a folder, and give that."
            raise refusal(source, f"It has no {splits[0]} split in Parquet.", fix)
        return rows

    return DataSet(source, split_of(_TRAIN), split_of(_DEV))


def _read_parquet(path: Path, source: str) -> list[Row]:
    try:
        names = pq.read_schema(path).names
        if not (columns := find_columns(names)):
            raise no_columns(source, names)
        table = pq.read_table(path, columns=[names[column] for column in columns])
        fields = [column.cast(pa.string()).fill_null("").to_pylist() for column in table.columns]
    except (pa.ArrowException, OSError) as error:
        raise refusal(source, f"This cannot be read: {error}.", "Choose another.") from None
    try:
        return [row_of(*row) for row in zip(*fields, strict=True)]
    except ValueError as error:
        raise refusal(source, str(error), LABEL_FIX) from None
