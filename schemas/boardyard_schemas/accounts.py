# SPDX-License-Identifier: Apache-2.0
"""Accounts, sign-in, tokens and the audit log."""

from datetime import datetime
from enum import StrEnum
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from boardyard_schemas.base import Model
from boardyard_schemas.names import Name, Title

MIN_PASSWORD_LENGTH = 12
MAX_PASSWORD_LENGTH = 256


class Role(StrEnum):
    VIEWER = "viewer"
    MEMBER = "member"
    ADMIN = "admin"
    WORKER = "worker"


PersonRole = Literal["viewer", "member", "admin"]


def _check_password(password: str) -> str:
    # Pydantic's own length check would quote the password in its message.
    if len(password) < MIN_PASSWORD_LENGTH:
        raise ValueError(f"This is too short. Use {MIN_PASSWORD_LENGTH} characters or more.")
    if len(password) > MAX_PASSWORD_LENGTH:
        raise ValueError(f"This is too long. Use at most {MAX_PASSWORD_LENGTH} characters.")
    return password


NewPassword = Annotated[
    str,
    AfterValidator(_check_password),
    Field(json_schema_extra={"minLength": MIN_PASSWORD_LENGTH, "maxLength": MAX_PASSWORD_LENGTH}),
]


class Account(Model):
    name: str
    role: Role
    has_password: bool


class User(Account):
    disabled: bool
    built_in: bool
    """The admin that `boardyard up` signs in as, whose role is fixed."""


class NewUser(Model):
    name: Name
    role: PersonRole


class UserChange(Model):
    """What is left out stays as it is."""

    role: PersonRole | None = None
    disabled: bool | None = None


class Secret(Model):
    secret: str
    """From a link, or an API token."""


class Credentials(Model):
    name: str
    password: str


class PasswordChange(Model):
    current: str = ""
    """Needed unless the account has no password yet."""
    new: NewPassword


class SignInLink(Model):
    path: str
    """Append it to the console's address."""
    expires_at: datetime


class Invitation(SignInLink):
    """A link that works once, at which a person chooses a password."""

    name: str


class Acceptance(Secret):
    password: NewPassword


class NewToken(Model):
    name: Title


class Token(Model):
    id: int
    name: str
    created_at: datetime


class IssuedToken(Token):
    secret: str
    """Shown this once; the lab keeps only its hash."""


class OpenSession(Token):
    """A signed-in browser. The name says which, and from where."""

    current: bool


class NewWorkerToken(Model):
    name: Name
    """The lab host, as its BOARDYARD_HOST spells it."""


class AuditEntry(Model):
    id: int
    at: datetime
    user: str | None
    """Null for a refused sign-in that named no account."""
    address: str
    action: str
    """The route's operation id."""
    path: str
    detail: str
    """What was made or changed, where the path does not say."""
    status: int
    """The HTTP status: from 400 up, the request was refused or failed."""
