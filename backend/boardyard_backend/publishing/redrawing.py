# SPDX-License-Identifier: Apache-2.0
"""What a bundle's redraw.py does."""

import json
import math
import sys
from collections.abc import Iterator
from pathlib import Path

from boardyard_backend.analysis import answer
from boardyard_backend.publishing import records
from boardyard_backend.publishing.files import paper_files
from boardyard_backend.publishing.manifests import MANIFEST, Manifest
from boardyard_backend.publishing.sheets import Record
from boardyard_schemas.analysis.datasets import Dataset
from boardyard_schemas.analysis.reports import Template
from boardyard_schemas.problems import BadInputError

# Another processor or SciPy may round the last digits otherwise.
_TOLERANCE = 1e-9
_MOST_SHOWN = 20


def redraw(bundle: Path, out: Path, template: Template | None) -> int:
    try:
        differences = _redraw(bundle, out, template)
    except (OSError, ValueError, LookupError, BadInputError) as error:
        print(f"This bundle cannot be redrawn: {error}", file=sys.stderr)
        return 2
    for difference in differences[:_MOST_SHOWN]:
        print(difference, file=sys.stderr)
    verdict = f"Differences: {len(differences):,}." if differences else "Every number is the same."
    print(f"{verdict} The tables and figures are in {out}.")
    return 1 if differences else 0


def _redraw(bundle: Path, out: Path, template: Template | None) -> list[str]:
    manifest = Manifest.model_validate_json(_read(bundle / MANIFEST))
    answers, differences = {}, list[str]()
    for entry in manifest.items:
        data = Dataset.model_validate_json(_read(bundle / entry.data_path))
        found = answers[entry.name] = answer(entry.exhibit, data)
        cells, path = records.cells(found, data), f"data/{entry.name}/cells.json"
        _write(out / path, cells.json(records.about(entry.name, found), "cells"))
        differences += _differences(path, json.loads(_read(bundle / path))["cells"], cells.records)
        print(f"{entry.name}: {len(cells.records):,} cells from {len(data.runs):,} runs")
    as_exported = template in (None, manifest.template)
    for path, content in paper_files(answers, template or manifest.template):
        _write(out / path, content)
        # Only a table's layout depends on the template.
        comparable = path.endswith(".tex") and (as_exported or not path.startswith("tables/"))
        if comparable and _read(bundle / path) != content.decode():
            differences.append(f"{path} is not what the runs give. Compare it with {out / path}.")
    return differences


def _differences(path: str, exported: list[Record], recomputed: list[Record]) -> Iterator[str]:
    if len(exported) != len(recomputed):
        yield f"{path} has {len(exported):,} cells, and the runs give {len(recomputed):,}."
    for number, (theirs, ours) in enumerate(zip(exported, recomputed, strict=False), start=1):
        for column, value in ours.items():
            if not _same(given := theirs.get(column), value):
                yield f"{path}, cell {number}: {column} is {given}, and the runs give {value}."


def _same(one: object, other: object) -> bool:
    if isinstance(one, float) and isinstance(other, float):
        return math.isclose(one, other, rel_tol=_TOLERANCE)
    return one == other


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8-sig")


def _write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
