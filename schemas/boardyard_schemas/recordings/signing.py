# SPDX-License-Identifier: Apache-2.0
"""Ed25519 signatures on recordings, and keys as OpenSSL writes them."""

import hashlib
import os
import re
from collections.abc import Collection
from pathlib import Path

from cryptography.exceptions import InvalidSignature, UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from boardyard_schemas.problems import BadInputError
from boardyard_schemas.recordings import layout
from boardyard_schemas.recordings.draft import write_whole
from boardyard_schemas.recordings.models import Signature
from boardyard_schemas.recordings.reader import Recording

_MAX_KEY_FILE_BYTES = 1 << 16
_HEX_KEY = re.compile(r"[0-9a-fA-F]{64}")
_PEM = serialization.Encoding.PEM


def new_key() -> Ed25519PrivateKey:
    return Ed25519PrivateKey.generate()


def save_key(key: Ed25519PrivateKey, path: Path) -> None:
    """Raises FileExistsError rather than lose a key."""
    pem = key.private_bytes(_PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as file:
        file.write(pem)
        file.flush()
        os.fsync(file.fileno())


def load_key(path: Path) -> Ed25519PrivateKey:
    try:
        key = serialization.load_pem_private_key(_key_text(path).encode(), password=None)
    except (ValueError, TypeError, UnsupportedAlgorithm):
        key = None
    if not isinstance(key, Ed25519PrivateKey):
        message = "This is no Ed25519 private key in PEM, or it has a password."
        raise BadInputError.at((), message, "Make one with: boardyard recording keygen", str(path))
    return key


def public_hex(key: Ed25519PrivateKey) -> str:
    return key.public_key().public_bytes_raw().hex()


def public_pem(key: Ed25519PrivateKey) -> str:
    form = serialization.PublicFormat.SubjectPublicKeyInfo
    return key.public_key().public_bytes(_PEM, form).decode()


def load_public(given: str | Path) -> str:
    """A public key in hexadecimal, from that, from PEM, or from a file that holds either."""
    is_text = isinstance(given, str) and (_HEX_KEY.fullmatch(given.strip()) or "-----" in given)
    text = (str(given) if is_text else _key_text(Path(given))).strip()
    if _HEX_KEY.fullmatch(text):
        return text.lower()
    try:
        key = serialization.load_pem_public_key(text.encode())
    except (ValueError, UnsupportedAlgorithm):
        key = None
    if not isinstance(key, Ed25519PublicKey):
        fix = "Give a PEM file of the public key, or its 64 hexadecimal digits."
        source = None if is_text else str(given)
        raise BadInputError.at((), "This is no Ed25519 public key.", fix, source)
    return key.public_bytes_raw().hex()


def _key_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(_MAX_KEY_FILE_BYTES)
    except OSError as error:
        message = f"The key cannot be read ({error.strerror})."
        raise BadInputError.at((), message, "Check its path.", str(path)) from error
    is_wide = data.startswith((b"\xff\xfe", b"\xfe\xff"))
    return "\n".join(data.decode("utf-16" if is_wide else "utf-8-sig", "replace").splitlines())


def sign(recording: Recording, target: Path, key: Ed25519PrivateKey) -> None:
    """Replaces any signature that it has."""
    body = memoryview(recording.data)[: recording.unsigned_size]
    signer = layout.SIGNATURE_MAGIC + key.public_key().public_bytes_raw()
    digest = hashlib.sha512(body)
    digest.update(signer)
    write_whole(target, [body, signer, key.sign(digest.digest())])


def check_signature(recording: Recording, trusted: Collection[str]) -> Signature:
    if not recording.is_signed:
        return Signature(state="unsigned", key=None)
    signed = memoryview(recording.data)[: -layout.SIGNATURE_BYTES]
    key = bytes(signed[-layout.KEY_BYTES :])
    try:
        Ed25519PublicKey.from_public_bytes(key).verify(
            recording.data[-layout.SIGNATURE_BYTES :], hashlib.sha512(signed).digest()
        )
    except InvalidSignature:
        return Signature(state="invalid", key=key.hex())
    return Signature(state="trusted" if key.hex() in trusted else "unknown_key", key=key.hex())
