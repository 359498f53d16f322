# SPDX-License-Identifier: Apache-2.0
"""A report as one zip file, which is the same bytes whenever it is made."""

import hashlib
import stat
import zipfile
from collections.abc import Iterator
from typing import BinaryIO

from boardyard_backend.analysis import answer
from boardyard_backend.publishing import records
from boardyard_backend.publishing.anonymity import anonymized
from boardyard_backend.publishing.files import File, paper_files
from boardyard_backend.publishing.manifests import (
    CHECKSUMS,
    FORMAT,
    MANIFEST,
    VERSION,
    Entry,
    Manifest,
)
from boardyard_backend.publishing.provenance import provenance_files
from boardyard_backend.publishing.standalone import standalone_files
from boardyard_schemas.analysis.answers import Answer
from boardyard_schemas.analysis.datasets import Dataset
from boardyard_schemas.analysis.reports import FrozenItem, FrozenReport, Template
from boardyard_schemas.problems import BadInputError

_UNIX = 3


def write_bundle(
    report: FrozenReport, template: Template, *, anonymous: bool, target: BinaryIO
) -> None:
    checksums = {}
    files = _files(anonymized(report) if anonymous else report, template, anonymous=anonymous)
    with zipfile.ZipFile(target, "w") as archive:
        for path, content in files:
            archive.writestr(_undated(path), content)
            checksums[path] = hashlib.sha256(content).hexdigest()
        lines = (f"{digest}  {path}\n" for path, digest in sorted(checksums.items()))
        archive.writestr(_undated(CHECKSUMS), "".join(lines))


def answers_to(report: FrozenReport) -> dict[str, Answer]:
    """By name. An error says which item is at fault."""
    answers, seen = {}, set()
    for item in report.items:
        if item.name.casefold() in seen:
            message = f"Two items are named '{item.name}', if case is ignored as some disks do."
            raise BadInputError.at(("items",), message, "Rename one.")
        seen.add(item.name.casefold())
        answers[item.name] = _answer(item)
    return answers


def _answer(item: FrozenItem) -> Answer:
    try:
        return answer(item.exhibit, item.data)
    except BadInputError as error:
        raise BadInputError(error.problems, f"Item '{item.name}'") from error


def _files(report: FrozenReport, template: Template, *, anonymous: bool) -> Iterator[File]:
    answers = answers_to(report)
    manifest = Manifest(
        format=FORMAT,
        version=VERSION,
        name=report.name,
        description=report.description,
        author=report.author,
        template=template,
        anonymous=anonymous,
        items=tuple(
            Entry(name=item.name, exhibit=item.exhibit, frozen_at=item.frozen_at)
            for item in report.items
        ),
    )
    yield MANIFEST, f"{manifest.model_dump_json(indent=1)}\n".encode()
    yield from provenance_files(manifest, report, answers)
    yield from paper_files(answers, template)
    for entry, item in zip(manifest.items, report.items, strict=True):
        yield entry.data_path, f"{item.data.model_dump_json()}\n".encode()
        yield from _data_files(item.name, answers[item.name], item.data)
    yield from standalone_files()


def _data_files(name: str, found: Answer, data: Dataset) -> Iterator[File]:
    sheets = {"cells": records.cells(found, data), "runs": records.runs(found.exhibit, data)}
    if data.samples:
        sheets["samples"] = records.samples(data)
    if data.traces:
        sheets["traces"] = records.traces(data)
    about = records.about(name, found)
    for kind, sheet in sheets.items():
        yield f"data/{name}/{kind}.csv", sheet.csv()
        yield f"data/{name}/{kind}.parquet", sheet.parquet(about)
        yield f"data/{name}/{kind}.json", sheet.json(about, kind)


def _undated(path: str) -> zipfile.ZipInfo:
    member = zipfile.ZipInfo(path, date_time=(1980, 1, 1, 0, 0, 0))
    member.compress_type = zipfile.ZIP_DEFLATED
    member.create_system, member.external_attr = _UNIX, (stat.S_IFREG | 0o644) << 16
    return member
