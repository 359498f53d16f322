# SPDX-License-Identifier: Apache-2.0
"""People's API tokens, and lab hosts' worker tokens."""

from fastapi import APIRouter, HTTPException, Request
from sqlalchemy import Select, select

from boardyard_backend.accounts.access import ADMINS_ONLY, AnyPerson
from boardyard_backend.accounts.auditing import note_detail
from boardyard_backend.accounts.tokens import BUILT_IN_WORKER, issue_token, live_tokens
from boardyard_backend.context import Backend, Reading, TheBackend
from boardyard_backend.store.account_tables import TokenKind, TokenRow, UserRow
from boardyard_schemas.accounts import IssuedToken, NewToken, NewWorkerToken, Token
from boardyard_schemas.names import Id

router = APIRouter(tags=["accounts"])


def revoke_own(
    backend: Backend, request: Request, caller: TokenRow, kind: TokenKind, token_id: int
) -> None:
    mine = live_tokens(kind).filter_by(id=token_id, user_id=caller.user_id)
    noun = "token" if kind == "api" else kind
    _revoke(backend, request, mine, f"You have no {noun} {token_id}.")


@router.get("/tokens")
def list_tokens(caller: AnyPerson, session: Reading) -> list[Token]:
    mine = live_tokens("api").filter_by(user_id=caller.user_id).order_by(TokenRow.id)
    return [_view(token) for token in session.scalars(mine)]


@router.post("/tokens", status_code=201)
def create_token(new: NewToken, caller: AnyPerson, backend: TheBackend) -> IssuedToken:
    with backend.database.writing() as session:
        token, secret = issue_token(session, caller.user_id, "api", new.name)
    return IssuedToken(**dict(_view(token)), secret=secret)


@router.delete("/tokens/{token_id}", status_code=204)
def revoke_token(token_id: Id, caller: AnyPerson, request: Request, backend: TheBackend) -> None:
    revoke_own(backend, request, caller, "api", token_id)


@router.get("/worker-tokens", dependencies=ADMINS_ONLY)
def list_worker_tokens(session: Reading) -> list[Token]:
    """Each is named for its lab host."""
    by_host = live_tokens("worker").order_by(TokenRow.name, TokenRow.id)
    return [_view(token) for token in session.scalars(by_host)]


@router.post("/worker-tokens", status_code=201, dependencies=ADMINS_ONLY)
def create_worker_token(new: NewWorkerToken, backend: TheBackend) -> IssuedToken:
    """A host may have several, so that one can be replaced without a gap."""
    with backend.database.writing() as session:
        worker = session.scalars(select(UserRow).filter_by(name=BUILT_IN_WORKER)).one()
        token, secret = issue_token(session, worker.id, "worker", new.name)
    return IssuedToken(**dict(_view(token)), secret=secret)


@router.delete("/worker-tokens/{token_id}", status_code=204, dependencies=ADMINS_ONLY)
def revoke_worker_token(token_id: Id, request: Request, backend: TheBackend) -> None:
    chosen = live_tokens("worker").filter_by(id=token_id)
    _revoke(backend, request, chosen, f"There is no worker token {token_id}.")


def _revoke(backend: Backend, request: Request, chosen: Select[TokenRow], missing: str) -> None:
    with backend.database.writing() as session:
        token = session.scalar(chosen)
        if token is None:
            raise HTTPException(404, missing)
        note_detail(request, token.name)
        session.delete(token)


def _view(token: TokenRow) -> Token:
    return Token(id=token.id, name=token.name, created_at=token.created_at)
