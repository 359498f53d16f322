# SPDX-License-Identifier: Apache-2.0
"""Dependencies that say who is calling, and turn away those who may not."""

from typing import Annotated
from urllib.parse import urlsplit

from fastapi import Depends, HTTPException
from starlette.requests import HTTPConnection

from boardyard_backend.accounts.tokens import find_token
from boardyard_backend.context import TheBackend
from boardyard_backend.store.account_tables import TokenRow
from boardyard_schemas.accounts import Role


def session_cookie(connection: HTTPConnection) -> str:
    # Browsers share cookies between ports, and one machine may run several labs.
    return f"boardyard_session_{connection.url.port or 0}"


def refuse_other_sites(connection: HTTPConnection) -> None:
    origin = connection.headers.get("origin")
    if origin is not None and urlsplit(origin).netloc != connection.headers.get("host"):
        raise HTTPException(403, "This request came from another site's page.")


def _caller(connection: HTTPConnection, backend: TheBackend) -> TokenRow:
    scheme, _, secret = connection.headers.get("authorization", "").partition(" ")
    with backend.database.reading() as session:
        if scheme.lower() == "bearer":
            token = find_token(session, secret.strip(), "api", "configured")
        else:
            refuse_other_sites(connection)
            cookie = connection.cookies.get(session_cookie(connection), "")
            token = find_token(session, cookie, "session")
    if token is None:
        raise HTTPException(
            401, "Sign in, or send a valid API token.", {"WWW-Authenticate": "Bearer"}
        )
    return token


Caller = Annotated[TokenRow, Depends(_caller)]


async def _person(caller: Caller) -> TokenRow:
    if caller.user.role is Role.WORKER:
        raise HTTPException(403, "A worker's token cannot do this.")
    return caller


async def _worker(caller: Caller) -> None:
    if caller.user.role is not Role.WORKER:
        raise HTTPException(403, "Only a worker's token can do this.")


Person = Annotated[TokenRow, Depends(_person)]

ANYONE_SIGNED_IN = [Depends(_caller)]
PEOPLE_ONLY = [Depends(_person)]
WORKERS_ONLY = [Depends(_worker)]
