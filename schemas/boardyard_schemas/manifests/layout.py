# SPDX-License-Identifier: Apache-2.0
"""A manifest's bytes, both ways."""

import hashlib
import struct
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305

from boardyard_schemas.problems import BadInputError

MAGIC = b"TSHADOW1"
PAGE_BYTES = 4096
KEY_BYTES = 32
SIGNATURE_BYTES = 64
MAX_BYTES = 1 << 20

_HASH_BYTES = 32
_KEYS_END = len(MAGIC) + KEY_BYTES + KEY_BYTES + 16
_COUNTS = struct.Struct("<6I")
_FILE = struct.Struct("<2I")
_NAME = struct.Struct("<3I")
_ENCRYPTS_MEMORY, _FIXES_ARGUMENTS = 1, 2


class Kind(IntEnum):
    PROGRAM = 0
    LIBRARY = 1
    DATA = 2
    PROTECTED = 3


class File(NamedTuple):
    size: int
    hashes: bytes

    @classmethod
    def of(cls, content: bytes) -> "File":
        pages = (content[at : at + PAGE_BYTES] for at in range(0, len(content), PAGE_BYTES))
        digests = (
            hashlib.blake2b(page.ljust(PAGE_BYTES, b"\0"), digest_size=_HASH_BYTES).digest()
            for page in pages
        )
        return cls(len(content), b"".join(digests))


class Name(NamedTuple):
    kind: Kind
    text: str
    file: int = 0


@dataclass(frozen=True)
class Manifest:
    files: tuple[File, ...]
    names: tuple[Name, ...]
    encrypts_memory: bool = True
    arguments: tuple[str, ...] = ()
    """If any are fixed: the folder, the program's path, and its arguments from the zeroth on."""

    def unsigned(self, device_key: bytes, application_key: bytes) -> bytes:
        """Only the board with this public key can unwrap the application's."""
        body, sender = self._body(), X25519PrivateKey.generate()
        if (size := _KEYS_END + len(body) + SIGNATURE_BYTES) > MAX_BYTES:
            message = f"The manifest would take {size:,} bytes, and the limit is 1 MiB."
            raise BadInputError.at((), message, "Name fewer or smaller files: up to 120 MiB.")
        public = sender.public_key().public_bytes_raw()
        try:
            shared = sender.exchange(X25519PublicKey.from_public_bytes(device_key))
        except ValueError as error:
            fix = "Give what `trustshadow --device-key` prints."
            raise BadInputError.at((), "This is no board's key.", fix) from error
        # As libsodium's crypto_kx gives the server's key for sending.
        wrapping = hashlib.blake2b(shared + public + device_key).digest()[:KEY_BYTES]
        wrapped = ChaCha20Poly1305(wrapping).encrypt(bytes(12), application_key, body)
        return MAGIC + public + wrapped + body

    def _body(self) -> bytes:
        files, hashes, names, text = (bytearray() for _ in range(4))
        for file in self.files:
            files += _FILE.pack(file.size, len(hashes) // _HASH_BYTES)
            hashes += file.hashes
        for name in self.names:
            names += _NAME.pack(name.kind, name.file, len(text))
            text += _packed(name.text)
        arguments = b"".join(map(_packed, self.arguments))
        flags = self.encrypts_memory * _ENCRYPTS_MEMORY | bool(arguments) * _FIXES_ARGUMENTS
        counts = (len(self.files), len(self.names), len(hashes) // _HASH_BYTES)
        header = _COUNTS.pack(flags, *counts, len(text), len(arguments))
        return header + files + names + hashes + text + arguments


def sign(unsigned: bytes, key: Ed25519PrivateKey) -> bytes:
    """Raises BadInputError for anything but a manifest, so that nothing else gets signed."""
    read_unsigned(unsigned)
    return unsigned + key.sign(unsigned)


def read_unsigned(data: bytes, source: str | None = None) -> Manifest:
    try:
        return _read(data)
    except (ValueError, IndexError, struct.error) as error:
        message = "This is no TrustShadow manifest, or it is damaged."
        fix = "Make one with: boardyard manifest make"
        raise BadInputError.at((), message, fix, source) from error


def _packed(text: str) -> bytes:
    return text.encode(errors="surrogateescape") + b"\0"


def _read(data: bytes) -> Manifest:
    flags, file_count, name_count, hash_count, *text_sizes = _COUNTS.unpack_from(data, _KEYS_END)
    sizes = [file_count * _FILE.size, name_count * _NAME.size, hash_count * _HASH_BYTES]
    at, parts = _KEYS_END + _COUNTS.size, []
    for size in (*sizes, *text_sizes):
        parts.append(data[at : (at := at + size)])
    file_table, name_table, hashes, text, arguments = parts
    if not data.startswith(MAGIC) or not at == len(data) <= MAX_BYTES - SIGNATURE_BYTES:
        raise ValueError
    if flags > _ENCRYPTS_MEMORY | _FIXES_ARGUMENTS or not text.endswith(b"\0"):
        raise ValueError
    files = []
    for size, first in _FILE.iter_unpack(file_table):
        if (past := first + -(-size // PAGE_BYTES)) > hash_count:
            raise ValueError
        files.append(File(size, hashes[first * _HASH_BYTES : past * _HASH_BYTES]))
    names = []
    for kind, file, start in _NAME.iter_unpack(name_table):
        if kind != Kind.PROTECTED and file >= file_count:
            raise ValueError
        found = text[start : text.index(0, start)].decode(errors="surrogateescape")
        names.append(Name(Kind(kind), found, file))
    fixed = arguments.decode(errors="surrogateescape").split("\0")[:-1]
    return Manifest(tuple(files), tuple(names), bool(flags & _ENCRYPTS_MEMORY), tuple(fixed))
