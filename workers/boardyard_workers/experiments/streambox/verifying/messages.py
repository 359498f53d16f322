# SPDX-License-Identifier: Apache-2.0
"""Opens what the consumer has kept, and checks that it is all of what the data plane sent."""

import hashlib
import struct
from collections.abc import Iterator
from dataclasses import dataclass
from typing import get_args

from cryptography.exceptions import InvalidSignature, InvalidTag
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305

from boardyard_workers.experiments.streambox.wire import Flag, Protection

_HELLO = struct.Struct("<4sI32s32s32s")
_ARRIVAL = struct.Struct("<II")
_HEADER = struct.Struct("<4s6I")
_SIGNATURE_BYTES = 64


class NotAuthenticError(Exception):
    pass


@dataclass(frozen=True)
class Message:
    came_ms: int
    """By the consumer's clock."""
    flags: Flag
    window: int
    row_type: int
    rows: bytes
    audit: bytes


def read_messages(
    capture: bytes, hello: bytes, owner: X25519PrivateKey, protection: Protection
) -> Iterator[Message]:
    """Only once it has ended without NotAuthenticError are they known to be whole and signed."""
    seal = None if protection == "insecure" else _Seal(hello, owner, protection)
    flags = Flag(0)
    for number, (came_ms, message) in enumerate(_split(capture)):
        if len(message) < _HEADER.size or Flag.LAST in flags:
            raise NotAuthenticError(f"Message {number} is none of the data plane's.")
        _, sequence, bits, window, row_type, row_bytes, _ = _HEADER.unpack_from(message)
        if sequence != number:
            raise NotAuthenticError(f"Message {sequence} came where {number} should have.")
        flags = Flag(bits)
        body = seal.open(message, number, flags) if seal else message[_HEADER.size :]
        yield Message(came_ms, flags, window, row_type, body[:row_bytes], body[row_bytes:])
    if Flag.LAST not in flags:
        raise NotAuthenticError("The data plane's last message never came.")


def _split(capture: bytes) -> Iterator[tuple[int, bytes]]:
    at = 0
    while at + _ARRIVAL.size <= len(capture):
        size, came_ms = _ARRIVAL.unpack_from(capture, at)
        at += _ARRIVAL.size + size
        yield came_ms, capture[at - size : at]


class _Seal:
    def __init__(self, hello: bytes, owner: X25519PrivateKey, protection: Protection) -> None:
        ours = (
            b"SBH1",
            get_args(Protection).index(protection),
            owner.public_key().public_bytes_raw(),
        )
        if len(hello) != _HELLO.size or _HELLO.unpack(hello)[:3] != ours:
            raise NotAuthenticError("The data plane was started for another owner or protection.")
        *_, exchange, signer = _HELLO.unpack(hello)
        try:
            shared = owner.exchange(X25519PublicKey.from_public_bytes(exchange))
        except ValueError:
            raise NotAuthenticError("The hello's key is no X25519 public key.") from None
        self._cipher = ChaCha20Poly1305(hashlib.blake2b(shared + hello).digest()[32:])
        self._signer = Ed25519PublicKey.from_public_bytes(signer)
        self._chain = bytes(32)

    def open(self, message: bytes, number: int, flags: Flag) -> bytes:
        is_signed = bool(flags & (Flag.SIGNED | Flag.LAST))
        sealed = message[: len(message) - _SIGNATURE_BYTES * is_signed]
        self._chain = hashlib.sha256(self._chain + sealed).digest()
        try:
            if is_signed:
                self._signer.verify(message[len(sealed) :], self._chain)
            nonce = number.to_bytes(12, "little")
            return self._cipher.decrypt(nonce, sealed[_HEADER.size :], sealed[: _HEADER.size])
        except (InvalidSignature, InvalidTag):
            raise NotAuthenticError(f"Message {number} has been altered.") from None
