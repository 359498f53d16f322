# SPDX-License-Identifier: Apache-2.0
"""Accounts, sign-in and API tokens."""

from datetime import datetime
from enum import StrEnum

from boardyard_schemas.base import Model
from boardyard_schemas.names import Title


class Role(StrEnum):
    ADMIN = "admin"
    WORKER = "worker"


class Account(Model):
    name: str
    role: Role


class Secret(Model):
    secret: str
    """From a sign-in link, or an API token."""


class SignInLink(Model):
    path: str
    """Append it to the console's address."""
    expires_at: datetime


class NewToken(Model):
    name: Title


class Token(Model):
    id: int
    name: str
    created_at: datetime


class IssuedToken(Token):
    secret: str
    """Shown this once; the lab keeps only its hash."""
