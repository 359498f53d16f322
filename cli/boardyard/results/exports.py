# SPDX-License-Identifier: Apache-2.0
"""What everything that can be exported has in common."""

import io
import os
import re
import zipfile
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import get_args

from boardyard.results.folders import LEDGERS, Folder, stays_inside, write_all
from boardyard_lab.errors import LabError
from boardyard_schemas.analysis.reports import Format, FrozenItem, FrozenReport, Template
from boardyard_schemas.problems import BadInputError, suggest

Place = str | os.PathLike[str]

FORMATS: tuple[Format, ...] = get_args(Format)
_CHECKSUMS = "SHA256SUMS"
_COMMON_NAMES = ("README.md", "requirements.txt")


@dataclass(frozen=True)
class Export:
    owner: str
    """Exports with one owner replace each other in a folder."""
    bundle: bytes
    files: dict[str, bytes]


class Exportable(ABC):
    def export(
        self,
        out: Place | None = None,
        *,
        bundle: Place | None = None,
        template: Template = "acm",
        anonymous: bool = False,
        force: bool = False,
    ) -> list[Path]:
        """Writes tables, figures and data into the folder `out`, or as the zip `bundle`, or both.

        It writes all or nothing, and returns the files that changed. Only with `force` does it
        overwrite a file in `out` that it did not write itself.
        """
        if out is None and bundle is None:
            raise BadInputError.at(("out",), "There is nowhere to write.", "Give out or bundle.")
        export = self._export(checked_template(template), anonymous=anonymous)
        zipped = {Path(bundle).expanduser(): export.bundle} if bundle is not None else {}
        if out is None:
            return write_all(zipped)
        folder = Folder(Path(out).expanduser(), export.owner)
        changes = folder.changes(_giving_way(export.files, folder), force=force)
        written = write_all(changes.files | zipped)
        folder.remove(changes.stale)
        return [path for path in written if path.parent.name != LEDGERS]

    @abstractmethod
    def _export(self, template: Template, *, anonymous: bool) -> Export: ...


def format_of(path: Path) -> Format | None:
    return next((ending for ending in FORMATS if path.suffix.lower() == f".{ending}"), None)


def checked_template(template: Template) -> Template:
    if template not in (known := get_args(Template)):
        message = f"There is no template '{template}'."
        raise BadInputError.at(("template",), message, suggest(str(template), known))
    return template


def report_of(name: str, items: Sequence[FrozenItem]) -> FrozenReport:
    """Of exhibits that no report holds."""
    owners = dict.fromkeys(campaign.owner for item in items for campaign in item.data.campaigns)
    return FrozenReport(name=name[:200], author=", ".join(owners), items=tuple(items))


def bundle_of(report: FrozenReport, template: Template, *, anonymous: bool) -> bytes:
    from boardyard_backend.publishing.bundles import write_bundle

    write_bundle(report, template, anonymous=anonymous, target=(bundle := io.BytesIO()))
    return bundle.getvalue()


def unpacked(bundle: bytes) -> dict[str, bytes]:
    try:
        with zipfile.ZipFile(io.BytesIO(bundle)) as archive:
            files = {e.filename: archive.read(e) for e in archive.infolist() if not e.is_dir()}
    except zipfile.BadZipFile as error:
        raise LabError(f"The lab's bundle is damaged: {error}") from error
    if not all(map(stays_inside, files)):
        raise LabError("The lab's bundle names a file outside its folder.")
    return files


def _giving_way(files: dict[str, bytes], folder: Folder) -> dict[str, bytes]:
    """A paper's folder is likely to have a README of its own. Ours then takes another name."""
    files = dict(files)
    for name in _COMMON_NAMES:
        if name in files and folder.is_in_the_way(name, files[name]):
            other = f"boardyard-{name}"
            files[other] = files.pop(name)
            line_end = rb"(?m)(?<= [ *])" + re.escape(name.encode()) + b"$"
            files[_CHECKSUMS] = re.sub(line_end, other.encode(), files[_CHECKSUMS])
    return files
