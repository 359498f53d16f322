# SPDX-License-Identifier: Apache-2.0
"""Passwords are kept as Argon2id hashes, and guesses at them are throttled."""

import math
import secrets
import threading
import unicodedata
from collections.abc import Hashable, Mapping
from functools import cache

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError
from fastapi import HTTPException, Request

from boardyard_backend.accounts.access import client_address
from boardyard_backend.accounts.throttle import Throttle

GUESSES_AT_A_NAME_FROM_AN_ADDRESS = 5
GUESSES_FROM_AN_ADDRESS = 30
GUESSES_AT_A_NAME = 50

_hasher = PasswordHasher()
_hashing = threading.Semaphore(2)  # each takes 64 MiB


def hash_password(password: str) -> str:
    with _hashing:
        return _hasher.hash(_canonical(password))


def check_at_sign_in(request: Request, name: str, password: str, stored: str | None) -> bool:
    """Takes as long, and is throttled alike, whether or not the name has an account."""
    address, name = client_address(request), name[:100]
    limits: dict[Hashable, int] = {
        ("pair", address, name): GUESSES_AT_A_NAME_FROM_AN_ADDRESS,
        ("address", address): GUESSES_FROM_AN_ADDRESS,
        ("name", name): GUESSES_AT_A_NAME,
    }
    return _check(request, limits, password, stored)


def check_when_signed_in(request: Request, user_id: int, password: str, stored: str) -> bool:
    """Counted apart, so that a stranger's guesses cannot stop a change of password."""
    return _check(request, {("user", user_id): GUESSES_AT_A_NAME_FROM_AN_ADDRESS}, password, stored)


def _check(
    request: Request, limits: Mapping[Hashable, int], password: str, stored: str | None
) -> bool:
    throttle: Throttle = request.app.state.guesses
    # Counted before it is checked, or guesses sent all at once would all get through.
    if wait_s := throttle.take(limits):
        message = f"Too many wrong passwords. Try again in {math.ceil(wait_s / 60)} min."
        raise HTTPException(429, message, {"Retry-After": str(wait_s)})
    decoy = _decoy()
    try:
        with _hashing:
            _hasher.verify(stored or decoy, _canonical(password))
    except VerificationError:
        return False
    throttle.give_back(limits)
    return True


@cache
def _decoy() -> str:
    return hash_password(secrets.token_urlsafe(32))


def _canonical(password: str) -> bytes:
    """Keyboards differ in how they spell an accented letter."""
    return unicodedata.normalize("NFKC", password).encode(errors="surrogatepass")
