# SPDX-License-Identifier: Apache-2.0
"""Dependencies that say who is calling, and turn away those who may not."""

from typing import Annotated

from fastapi import Depends, HTTPException
from starlette.requests import HTTPConnection

from boardyard_backend.accounts.tokens import find_token
from boardyard_backend.context import TheBackend
from boardyard_backend.store.account_tables import TokenRow
from boardyard_schemas.accounts import Role
from boardyard_schemas.campaigns.spec import CampaignSpec
from boardyard_schemas.problems import BadInputError, FieldPath


def session_cookie(connection: HTTPConnection) -> str:
    # Browsers share cookies between ports, and one machine may run several labs.
    return f"boardyard_session_{connection.url.port or 0}"


def client_address(connection: HTTPConnection) -> str:
    return connection.client.host if connection.client else ""


def only_reads(connection: HTTPConnection) -> bool:
    """Opening a WebSocket counts as reading, and so does posting a question about results."""
    asks = connection.scope["path"].startswith("/api/results/")
    return asks or connection.scope.get("method", "GET") in ("GET", "HEAD")


def refuse_other_sites(connection: HTTPConnection) -> None:
    headers = connection.headers
    ours = (None, f"http://{headers.get('host')}", f"https://{headers.get('host')}")
    # A plain GET has no Origin, but browsers still say whose page asked for it.
    foreign_page = headers.get("sec-fetch-site") in ("same-site", "cross-site")
    if foreign_page or headers.get("origin") not in ours:
        raise HTTPException(403, "This request came from another site's page.")


def known_caller(connection: HTTPConnection) -> TokenRow | None:
    """For middleware: who the route found the caller to be, if it has looked yet."""
    return getattr(connection.state, "caller", None)


def is_admin(caller: TokenRow) -> bool:
    return caller.user.role is Role.ADMIN


def check_owner(caller: TokenRow, owner_id: int | None) -> None:
    if owner_id != caller.user_id and not is_admin(caller):
        raise HTTPException(403, "Only its owner or an admin can change this.")


def check_priority(caller: TokenRow, spec: CampaignSpec, within: FieldPath = ()) -> None:
    if spec.priority == "high" and not is_admin(caller):
        place = (*within, "priority")
        raise BadInputError.at(place, "Only an admin may give this.", "Use normal or low.")


def check_host(caller: TokenRow, host: str | None) -> None:
    """Only the configured worker token acts for every host."""
    if caller.kind == "worker" and caller.name != host:
        raise HTTPException(403, f"This token acts only for the lab host {caller.name}.")


def _caller(connection: HTTPConnection, backend: TheBackend) -> TokenRow:
    scheme, _, secret = connection.headers.get("authorization", "").partition(" ")
    with backend.database.reading() as session:
        if scheme.lower() == "bearer":
            token = find_token(session, secret.strip(), "api", "worker", "configured")
        else:
            refuse_other_sites(connection)
            cookie = connection.cookies.get(session_cookie(connection), "")
            token = find_token(session, cookie, "session")
    if token is None:
        raise HTTPException(
            401, "Sign in, or send a valid API token.", {"WWW-Authenticate": "Bearer"}
        )
    connection.state.caller = token
    return token


Caller = Annotated[TokenRow, Depends(_caller)]


async def _anyone(caller: Caller, connection: HTTPConnection) -> None:
    if caller.user.role is Role.VIEWER and not only_reads(connection):
        raise HTTPException(403, "A viewer can only look. Ask an admin to make you a member.")


async def _any_person(caller: Caller) -> TokenRow:
    if caller.user.role is Role.WORKER:
        raise HTTPException(403, "A worker's token cannot do this.")
    return caller


AnyPerson = Annotated[TokenRow, Depends(_any_person)]
"""Viewers too, whatever the method: only for a person's own sessions, password and tokens."""


async def _person(caller: AnyPerson, connection: HTTPConnection) -> TokenRow:
    await _anyone(caller, connection)
    return caller


async def _admin(caller: Caller) -> TokenRow:
    if not is_admin(caller):
        raise HTTPException(403, "Only an admin can do this.")
    return caller


async def _worker(caller: Caller, connection: HTTPConnection) -> TokenRow:
    if caller.user.role is not Role.WORKER:
        raise HTTPException(403, "Only a worker's token can do this.")
    if "host" in connection.path_params:
        check_host(caller, connection.path_params["host"])
    return caller


Person = Annotated[TokenRow, Depends(_person)]
"""A viewer if the request only reads, and otherwise a member."""
Admin = Annotated[TokenRow, Depends(_admin)]
Worker = Annotated[TokenRow, Depends(_worker)]
"""Held to the path's `host`, if it has one. Otherwise the route calls `check_host`."""

ANYONE_SIGNED_IN = [Depends(_anyone)]
PEOPLE_ONLY = [Depends(_person)]
ADMINS_ONLY = [Depends(_admin)]
WORKERS_ONLY = [Depends(_worker)]
