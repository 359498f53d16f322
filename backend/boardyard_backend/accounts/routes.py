# SPDX-License-Identifier: Apache-2.0
"""Signing in and out, and API tokens."""

from fastapi import APIRouter, HTTPException, Request, Response
from sqlalchemy import delete, select

from boardyard_backend.accounts.access import Caller, Person, refuse_other_sites, session_cookie
from boardyard_backend.accounts.tokens import LIFETIMES, find_token, issue_token
from boardyard_backend.context import Reading, TheBackend
from boardyard_backend.store.account_tables import TokenRow
from boardyard_schemas.accounts import (
    Account,
    IssuedToken,
    NewToken,
    Role,
    Secret,
    SignInLink,
    Token,
)
from boardyard_schemas.names import Id

router = APIRouter(tags=["accounts"])


@router.post("/session")
def sign_in(proof: Secret, request: Request, response: Response, backend: TheBackend) -> Account:
    """Trades a sign-in link's secret or an API token for a session cookie."""
    refuse_other_sites(request)
    with backend.database.writing() as session:
        token = find_token(session, proof.secret.strip(), "link", "api", "configured")
        if token is None or token.user.role is Role.WORKER:
            message = "This link or token is wrong or has expired. Run 'boardyard sign-in-link'."
            raise HTTPException(401, message)
        opened, secret = issue_token(session, token.user_id, "session")
        if token.kind == "api":
            opened.parent_id = token.id
    response.set_cookie(
        session_cookie(request),
        secret,
        max_age=int(LIFETIMES["session"].total_seconds()),
        httponly=True,
        samesite="strict",
        secure=request.url.scheme == "https",
    )
    return get_account(token)


@router.get("/session")
def get_account(caller: Caller) -> Account:
    return Account(name=caller.user.name, role=caller.user.role, has_password=False)


@router.delete("/session", status_code=204)
def sign_out(caller: Person, request: Request, response: Response, backend: TheBackend) -> None:
    with backend.database.writing() as session:
        session.execute(delete(TokenRow).filter_by(id=caller.id, kind="session"))
    response.delete_cookie(session_cookie(request))


@router.post("/sign-in-links", status_code=201)
def create_sign_in_link(caller: Person, backend: TheBackend) -> SignInLink:
    with backend.database.writing() as session:
        token, secret = issue_token(session, caller.user_id, "link")
    assert token.expires_at
    # Browsers never send the fragment, so the secret stays out of logs.
    return SignInLink(path=f"/sign-in#{secret}", expires_at=token.expires_at)


@router.get("/tokens")
def list_tokens(caller: Person, session: Reading) -> list[Token]:
    mine = select(TokenRow).filter_by(user_id=caller.user_id, kind="api").order_by(TokenRow.id)
    return [Token(id=t.id, name=t.name, created_at=t.created_at) for t in session.scalars(mine)]


@router.post("/tokens", status_code=201)
def create_token(new: NewToken, caller: Person, backend: TheBackend) -> IssuedToken:
    with backend.database.writing() as session:
        token, secret = issue_token(session, caller.user_id, "api", new.name)
    return IssuedToken(id=token.id, name=token.name, created_at=token.created_at, secret=secret)


@router.delete("/tokens/{token_id}", status_code=204)
def revoke_token(token_id: Id, caller: Person, backend: TheBackend) -> None:
    with backend.database.writing() as session:
        mine = select(TokenRow).filter_by(id=token_id, user_id=caller.user_id, kind="api")
        token = session.scalar(mine)
        if token is None:
            raise HTTPException(404, f"You have no token {token_id}.")
        session.delete(token)
