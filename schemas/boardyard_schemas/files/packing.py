# SPDX-License-Identifier: Apache-2.0
"""Opens a file that may be compressed, and holds it to the limit on unpacked size."""

import bz2
import gzip
import io
import lzma
import shutil
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any

from boardyard_schemas.files.errors import damaged, refusal
from boardyard_schemas.problems import BadInputError

START_BYTES = 1 << 16
_COMPRESSIONS: dict[bytes, Callable[[Path], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ\0": lzma.open,
}
# zipfile raises RuntimeError for a password or an unknown method, and ValueError for bad offsets.
_DAMAGE = (
    *(OSError, EOFError, ValueError, RuntimeError, OverflowError),
    *(zlib.error, lzma.LZMAError, zipfile.BadZipFile),
)


@dataclass
class Content:
    """The bytes of a file, after any unpacking."""

    name: str
    stream: "io.BufferedReader[Any]"
    path: Path | None
    """None if they exist only as the stream."""

    def start(self) -> bytes:
        return self.stream.peek(START_BYTES)[:START_BYTES]

    def copy_to(self, path: Path) -> Path:
        with path.open("xb") as file:
            shutil.copyfileobj(self.stream, file, 1 << 20)
        return path

    def as_file(self, scratch: Path) -> Path:
        return self.path or self.copy_to(scratch / "unpacked")


class Unpacker:
    """All that it unpacks counts towards one limit, and stays open as long as `stack` does."""

    def __init__(self, stack: ExitStack, limit_bytes: int) -> None:
        self._stack = stack
        self._limit_bytes = limit_bytes
        self._unpacked_bytes = 0

    def file(self, path: Path, name: str) -> Content:
        stream = self._stack.enter_context(io.BufferedReader(io.FileIO(path), START_BYTES))
        for magic, decompress in _COMPRESSIONS.items():
            if stream.peek().startswith(magic):
                return self._content(name, decompress(path))
        return Content(name, stream, path)

    def archive(self, path: Path) -> zipfile.ZipFile:
        with _unpacking():
            archive = self._stack.enter_context(zipfile.ZipFile(path))
        self.check_size(sum(member.file_size for member in archive.infolist()))
        return archive

    def member(self, archive: zipfile.ZipFile, name: str) -> Content:
        with _unpacking():
            return self._content(PurePosixPath(name).name, archive.open(name))

    def check_size(self, size_bytes: int) -> None:
        if size_bytes > self._limit_bytes:
            raise refusal(
                f"It unpacks to more than the limit of {self._limit_bytes:,} bytes.",
                "Split it into shorter recordings.",
            )

    def count(self, size_bytes: int) -> None:
        self._unpacked_bytes += size_bytes
        self.check_size(self._unpacked_bytes)

    def _content(self, name: str, packed: Any) -> Content:
        counted = _Counted(self._stack.enter_context(packed), self.count)
        return Content(name, io.BufferedReader(counted, START_BYTES), None)


class _Counted(io.RawIOBase):
    def __init__(self, packed: io.BufferedIOBase, count: Callable[[int], None]) -> None:
        self._packed = packed
        self._count = count

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        with _unpacking():
            size = self._packed.readinto(buffer)
        self._count(size)
        return size


@contextmanager
def _unpacking() -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        if "encrypted" in str(error):
            raise refusal("This archive has a password.", "Unpack it first.") from error
        raise damaged("archive", error) from error


def choose_member(archive: zipfile.ZipFile, part: str | None) -> str:
    names = [name for name in archive.namelist() if not _is_clutter(name)]
    if "[Content_Types].xml" in names or "mimetype" in names:
        raise refusal("This is a spreadsheet or a document.", "Save the table as CSV.")
    wanted = [name for name in names if part in (None, name, PurePosixPath(name).name)]
    if len(wanted) != 1:
        raise unclear_part("file", names, part)
    return wanted[0]


def unclear_part(noun: str, names: list[str], part: str | None) -> BadInputError:
    if not names:
        return refusal(f"It holds no {noun}.", "Choose another file.")
    listed = ", ".join(f"{name!r:.80}" for name in names[:20])
    message = f"It holds no one {noun} named {part!r}." if part else f"It holds several {noun}s."
    return refusal(message, f"Name the part to read (--part): {listed}.")


def _is_clutter(name: str) -> bool:
    hidden = PurePosixPath(name).name.startswith(".")
    return hidden or name.endswith("/") or name.startswith("__MACOSX/")
