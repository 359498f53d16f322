# SPDX-License-Identifier: Apache-2.0
"""The backup file: a tar that starts with its manifest and ends with its checksums.

It is written and read in one pass, so a pipe will do.
"""

import gzip
import hashlib
import io
import json
import lzma
import re
import tarfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any

from alembic.script import ScriptDirectory
from pydantic import AwareDatetime, ValidationError

from boardyard_backend import store
from boardyard_schemas.base import Model
from boardyard_schemas.problems import BadInputError

FORMAT = 1
MANIFEST, CHECKSUMS = "boardyard-backup.json", "SHA256SUMS"
SIGNING_KEY = "signing-key.pem"

_MEMBER = re.compile(
    r"blobs/[0-9a-f]{64}|streams/\d{1,12}|series/whole|signing-key\.pem"
    r"|(series|tables/\w{1,63})/\d{6}\.jsonl\.gz",
    re.ASCII,
)
_CHUNK_BYTES = 1 << 20
_PIECE_BYTES = 4 << 20
_DAMAGE = (tarfile.TarError, EOFError, zlib.error, lzma.LZMAError)


class Manifest(Model):
    format: int = FORMAT
    boardyard: str
    revision: str
    """The last migration that the tables have had."""
    made_at: AwareDatetime
    last_ids: dict[str, int]
    """The highest id that each table has given out."""


class ArchiveWriter:
    """The file is not whole until `finish`."""

    def __init__(self, target: IO[bytes], manifest: Manifest) -> None:
        self._target = target
        self._made_at = int(manifest.made_at.timestamp())
        self._checksums: list[str] = []
        self.size = 0
        self.add_bytes(MANIFEST, manifest.model_dump_json(indent=2).encode())

    def add(self, name: str, source: IO[bytes], size: int) -> str:
        """Copies `size` bytes, and returns their hash."""
        header = tarfile.TarInfo(name)
        header.size, header.mode, header.mtime = size, 0o600, self._made_at
        self._write(header.tobuf(tarfile.PAX_FORMAT))
        digest, left = hashlib.sha256(), size
        while left:
            if not (chunk := source.read(min(left, _CHUNK_BYTES))):
                raise OSError(f"{name} became shorter while it was being copied.")
            digest.update(chunk)
            self._write(chunk)
            left -= len(chunk)
        self._write(bytes(-size % tarfile.BLOCKSIZE))
        self._checksums.append(_checksum_line(name, digest.hexdigest()))
        return digest.hexdigest()

    def add_bytes(self, name: str, content: bytes) -> None:
        self.add(name, io.BytesIO(content), len(content))

    def add_records(self, folder: str, records: Iterable[Any]) -> None:
        """As JSON lines. They go in pieces, since tar needs to know each member's size."""
        for number, piece in enumerate(_pieces(records)):
            self.add_bytes(f"{folder}/{number:06}.jsonl.gz", gzip.compress(piece, compresslevel=3))

    def finish(self) -> None:
        self.add_bytes(CHECKSUMS, "".join(self._checksums).encode())
        self._write(bytes(2 * tarfile.BLOCKSIZE))
        self._target.flush()

    def _write(self, data: bytes) -> None:
        self._target.write(data)
        self.size += len(data)


def read_records(piece: Path) -> list[Any]:
    return [json.loads(line) for line in gzip.decompress(piece.read_bytes()).splitlines()]


def unpack(source: IO[bytes], place: Callable[[str, int], Path | None]) -> Manifest:
    """Writes each member where `place` says, given its name and size. Then checks all of them."""
    with _reading(), tarfile.open(fileobj=source, mode="r|*") as tar:
        members = _members(tar)
        name, size, content = next(members, ("", 0, io.BytesIO()))
        if name != MANIFEST or size > _CHUNK_BYTES:
            raise _not_a_backup()
        manifest = _manifest(text := content.read())
        lines = hashlib.sha256(_checksum_line(name, hashlib.sha256(text).hexdigest()).encode())
        for name, size, content in members:
            if name == CHECKSUMS:
                if _copy(content, None) != lines.hexdigest():
                    raise _damaged("Its contents do not match its checksums.")
                return manifest
            if not _MEMBER.fullmatch(name):
                raise _damaged(f"It holds {name!r:.80}, which no backup does.")
            lines.update(_checksum_line(name, _copy(content, place(name, size))).encode())
    raise _damaged("It ends before its checksums.")


def _pieces(records: Iterable[Any]) -> Iterator[bytes]:
    piece = bytearray()
    for record in records:
        piece += json.dumps(record, separators=(",", ":"), default=str).encode() + b"\n"
        if len(piece) > _PIECE_BYTES:
            yield bytes(piece)
            piece.clear()
    if piece:
        yield bytes(piece)


def _checksum_line(name: str, sha256: str) -> str:
    return f"{sha256}  {name}\n"


def _members(tar: tarfile.TarFile) -> Iterator[tuple[str, int, IO[bytes]]]:
    while member := tar.next():
        tar.members.clear()  # type: ignore[attr-defined]  # or memory grows with the lab
        if not (member.isfile() and (content := tar.extractfile(member))):
            raise _not_a_backup()
        yield member.name, member.size, content


def _copy(content: IO[bytes], path: Path | None) -> str:
    digest = hashlib.sha256()
    with ExitStack() as stack:
        file = stack.enter_context(path.open("wb")) if path else None
        while chunk := content.read(_CHUNK_BYTES):
            digest.update(chunk)
            if file:
                file.write(chunk)
    return digest.hexdigest()


def _manifest(text: bytes) -> Manifest:
    try:
        fields = json.loads(text)
        newer = fields["format"] > FORMAT or fields["revision"] not in _known_revisions()
        if not newer:
            return Manifest.model_validate(fields, extra="ignore")
        message = f"A newer Boardyard made this backup (version {fields['boardyard']!s:.20})."
    except (ValueError, TypeError, KeyError, RecursionError, ValidationError) as error:
        raise _damaged("Its manifest cannot be read.") from error
    raise BadInputError.at((), message, "Upgrade Boardyard, and then restore it.")


def _known_revisions() -> set[str]:
    scripts = ScriptDirectory(Path(store.__file__).with_name("migrations"))
    return {script.revision for script in scripts.walk_revisions()}


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        if isinstance(error.__context__, tarfile.HeaderError):
            raise _not_a_backup() from error
        raise _damaged(f"Reading it gave: {error}.") from error


def _not_a_backup() -> BadInputError:
    fix = "Give a file that 'boardyard backup' made."
    return BadInputError.at((), "This is not a Boardyard backup, or it is damaged.", fix)


def _damaged(how: str) -> BadInputError:
    message = f"This backup is damaged or cut short. {how}"
    return BadInputError.at((), message, "Copy it again, or use another.")
