# SPDX-License-Identifier: Apache-2.0
"""A folder with train.tsv and dev.tsv, in any of GLUE's layouts."""

from pathlib import Path

from boardyard_workers.experiments.sti.datasets.rows import (
    LABEL_FIX,
    MAX_FILE_BYTES,
    DataSet,
    Row,
    find_columns,
    no_columns,
    refusal,
    row_of,
)

_COLA_FIELDS, _COLA_COLUMNS = 4, (3, 1)


def read_folder(folder: Path) -> DataSet:
    dev = folder / "dev.tsv"
    if not dev.exists() and (mnli_dev := folder / "dev_matched.tsv").exists():
        dev = mnli_dev
    return DataSet(str(folder), read_tsv(folder / "train.tsv"), read_tsv(dev))


def read_tsv(path: Path) -> list[Row]:
    """Quotes are text: GLUE's files have many that never close."""
    lines = [(n, line.split("\t")) for n, line in enumerate(_lines(path), 1) if line.strip()]
    if not lines:
        raise refusal(path, "This is empty.", "Give a line of headings, and rows under it.")
    first_number, first = lines[0]
    if columns := find_columns(first):
        del lines[0]
    elif len(first) == _COLA_FIELDS and first[1] in ("0", "1"):  # it has no headings
        columns = _COLA_COLUMNS
    else:
        raise no_columns(path, first, first_number)
    if not lines:
        raise refusal(path, "There are only headings.", "Add rows under them.")

    rows = []
    for number, fields in lines:
        if len(fields) <= max(columns) or any(map(str.strip, fields[len(first) :])):
            message = f"There should be {len(first)} fields, but there are {len(fields)}."
            raise refusal(path, message, "Keep tabs and line breaks out of the text.", number)
        try:
            rows.append(row_of(*(fields[column] for column in columns)))
        except ValueError as error:
            raise refusal(path, str(error), LABEL_FIX, number) from None
    return rows


def _lines(path: Path) -> list[str]:
    try:
        if not path.is_file():
            raise refusal(path, "There is no such file.", "A data set needs train.tsv and dev.tsv.")
        if path.stat().st_size > MAX_FILE_BYTES:
            raise refusal(path, f"This is over {MAX_FILE_BYTES >> 30} GiB.", "Keep fewer rows.")
        return path.read_text(encoding="utf-8-sig").split("\n")
    except OSError as error:
        raise refusal(path, f"{error.strerror}.", "Let the lab's user read it.") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise refusal(path, "This is not UTF-8.", "Save it as UTF-8.", line) from None
