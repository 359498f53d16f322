# SPDX-License-Identifier: Apache-2.0
"""A stranger's zip file, read within limits. Nothing in it is run, or written to a disk."""

import codecs
import hashlib
import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from boardyard_backend.publishing.manifests import CHECKSUMS, MANIFEST
from boardyard_schemas.problems import BadInputError, Problem

MAX_ZIP_BYTES = 1 << 30
MAX_UNPACKED_BYTES = 2 << 30
MAX_FILES = 20_000
MAX_LISTING_BYTES = 16 << 20

EXPORT_AGAIN = "Export or download the bundle again."
_PIECE_BYTES = 1 << 20
_CHECKSUM = re.compile(r"([0-9a-fA-F]{64}) [ *](?:\./)?(.+)")
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError),
    *(OSError, OverflowError, ValueError),
)


def refusal(message: str, fix: str = EXPORT_AGAIN, place: str | None = None) -> BadInputError:
    return BadInputError([Problem(message=message, fix=fix)], place)


def require_within(size: int, limit: int, what: str) -> None:
    if size > limit:
        message = f"{what} is {size:,} bytes, and the limit is {limit >> 20:,} MiB."
        raise refusal(message, "Export the report in parts.")


class BundleArchive:
    """Its paths count from bundle.json, in whatever folder people have zipped that."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        members = archive.infolist()
        if len(members) > MAX_FILES:
            raise _too_many_files()
        require_within(sum(each.file_size for each in members), MAX_UNPACKED_BYTES, "Its content")
        # Some of Windows' tools write its own separator.
        named = {member.filename.replace("\\", "/"): member for member in members}
        top = _top_folder(list(named))
        self._members = {
            n.removeprefix(top): each for n, each in named.items() if n.startswith(top)
        }

    def size(self, path: str) -> int:
        return self._member(path).file_size

    def text(self, path: str, limit: int) -> bytes:
        require_within(self.size(path), limit, path)
        return b"".join(self._pieces(path)).removeprefix(codecs.BOM_UTF8)

    def verify(self, required: list[str]) -> None:
        """Every listed file must be there unchanged. Others, which people have added, may be."""
        listed = dict(self._checksums())
        for path in required:
            if path not in listed:
                raise refusal(f"It has no checksum for {path}.", place=CHECKSUMS)
        for path, expected in listed.items():
            if not any(digest == expected for digest in self._digests(path)):
                message = "This has changed since it was exported: its checksum differs."
                raise refusal(message, "Import the bundle as it was exported.", path)

    def _checksums(self) -> Iterator[tuple[str, str]]:
        lines = self.text(CHECKSUMS, MAX_LISTING_BYTES).decode(errors="replace").splitlines()
        for number, line in enumerate(lines, start=1):
            if match := _CHECKSUM.fullmatch(line.strip()):
                yield match[2], match[1].lower()
            elif line.strip():
                problem = Problem(line=number, message="This is no checksum.", fix=EXPORT_AGAIN)
                raise BadInputError([problem], CHECKSUMS)

    def _digests(self, path: str) -> Iterator[str]:
        """As it is, and then as it was before Git or an editor changed its line ends."""
        for ending in (None, b"\n", b"\r\n"):
            digest = hashlib.sha256()
            for number, piece in enumerate(self._pieces(path)):
                if ending:
                    piece = piece if number else piece.removeprefix(codecs.BOM_UTF8)
                    piece = piece.replace(b"\r", b"").replace(b"\n", ending)
                digest.update(piece)
            yield digest.hexdigest()

    def _member(self, path: str) -> zipfile.ZipInfo:
        if path not in self._members:
            raise refusal(f"The bundle has no {path:.200}.")
        return self._members[path]

    def _pieces(self, path: str) -> Iterator[bytes]:
        member = self._member(path)
        if member.flag_bits & 1:
            raise refusal("The zip file has a password.", "Zip the bundle without one.")
        # Python cannot bound what the other methods unpack at a time.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise refusal("This is not compressed with Deflate.", "Zip it again with that.", path)
        try:
            with self._archive.open(member) as file:
                yield from iter(lambda: file.read(_PIECE_BYTES), b"")
        except _DAMAGE as error:
            raise refusal("This is damaged in the zip file.", place=path) from error


@contextmanager
def open_archive(path: Path) -> Iterator[BundleArchive]:
    require_within(path.stat().st_size, MAX_ZIP_BYTES, "The bundle")
    with _ShortReads(io.FileIO(path)) as file:
        try:
            archive = zipfile.ZipFile(file)
        except _DAMAGE as error:
            raise refusal("This is not a zip file, or it is cut short.") from error
        with archive:
            yield BundleArchive(archive)


class _ShortReads(io.BufferedReader):
    """zipfile reads the whole list of files at once, before they can be counted."""

    def read(self, size: int | None = -1, /) -> bytes:
        if size and size > MAX_LISTING_BYTES:
            raise _too_many_files()
        return super().read(size)


def _too_many_files() -> BadInputError:
    return refusal(f"The zip file holds over {MAX_FILES:,} files.", "Zip only the bundle's own.")


def _top_folder(names: list[str]) -> str:
    tops = [name.removesuffix(MANIFEST) for name in names if name.split("/")[-1] == MANIFEST]
    if not tops:
        message = f"This zip file is not a bundle: it has no {MANIFEST}."
        inner = [name for name in names if name.endswith(".zip")]
        raise refusal(message, f"Import {inner[0]:.200} from within it." if inner else EXPORT_AGAIN)
    first, *others = sorted(tops, key=lambda top: top.count("/"))
    if any(not other.startswith(first) for other in others):
        raise refusal("This zip file holds several bundles.", "Zip one at a time.")
    return first
