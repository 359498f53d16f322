# SPDX-License-Identifier: Apache-2.0
"""Signing in and out, and a person's own password and sessions."""

from fastapi import APIRouter, HTTPException, Request, Response
from sqlalchemy import delete
from sqlalchemy.orm import Session

from boardyard_backend.accounts import passwords
from boardyard_backend.accounts.access import (
    AnyPerson,
    Caller,
    client_address,
    refuse_other_sites,
    session_cookie,
)
from boardyard_backend.accounts.auditing import note_user
from boardyard_backend.accounts.token_routes import revoke_own
from boardyard_backend.accounts.tokens import (
    LIFETIMES,
    find_token,
    issue_token,
    live_tokens,
    revoke_tokens,
)
from boardyard_backend.accounts.users import account_view, find_person
from boardyard_backend.context import Backend, Reading, TheBackend
from boardyard_backend.store.account_tables import TokenRow, UserRow
from boardyard_schemas.accounts import (
    Acceptance,
    Account,
    Credentials,
    OpenSession,
    PasswordChange,
    Role,
    Secret,
    SignInLink,
)
from boardyard_schemas.names import Id
from boardyard_schemas.problems import BadInputError

# Each also claims to be those that follow it.
_BROWSERS = {"Edg/": "Edge", "Firefox/": "Firefox", "Chrome/": "Chrome", "Safari/": "Safari"}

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
        return _open_session(session, token.user, request, response, made_with=token)


@router.post("/session/password")
def sign_in_with_password(
    given: Credentials, request: Request, response: Response, backend: TheBackend
) -> Account:
    """Sets a session cookie. Answers 429 after too many wrong passwords."""
    refuse_other_sites(request)
    name = given.name.strip().lower()
    with backend.database.reading() as session:
        user = find_person(session, name)
    if user:  # any other name may be a password, typed in the wrong field
        note_user(request, user.name)
    stored = user.password_hash if user and not user.disabled else None
    if passwords.check_at_sign_in(request, name, given.password, stored):
        with backend.database.writing() as session:
            user = find_person(session, name)
            if user and not user.disabled and user.password_hash == stored:
                return _open_session(session, user, request, response)
    raise HTTPException(401, "The name or password is wrong, or the account is disabled.")


@router.post("/invitations/preview")
def preview_invitation(proof: Secret, backend: TheBackend) -> Account:
    """Whose invitation this is. It is not used up."""
    return account_view(_invited(backend, proof))


@router.post("/invitations/accept")
def accept_invitation(
    acceptance: Acceptance, request: Request, response: Response, backend: TheBackend
) -> Account:
    """Sets the password and a session cookie, and uses the invitation up."""
    refuse_other_sites(request)
    _invited(backend, acceptance)  # before the costly hash
    password_hash = passwords.hash_password(acceptance.password)
    with backend.database.writing() as session:
        invitation = _invitation(session, acceptance)
        user = invitation.user
        user.password_hash = password_hash
        session.delete(invitation)
        return _open_session(session, user, request, response)


@router.get("/session")
def get_account(caller: Caller) -> Account:
    return account_view(caller.user)


@router.delete("/session", status_code=204)
def sign_out(caller: AnyPerson, request: Request, response: Response, backend: TheBackend) -> None:
    with backend.database.writing() as session:
        session.execute(delete(TokenRow).filter_by(id=caller.id, kind="session"))
    response.delete_cookie(session_cookie(request))


@router.put("/password", status_code=204)
def change_password(
    change: PasswordChange, caller: AnyPerson, request: Request, backend: TheBackend
) -> None:
    """Ends your other sessions and your links. API tokens go on working."""
    stored = caller.user.password_hash
    if stored and not passwords.check_when_signed_in(
        request, caller.user_id, change.current, stored
    ):
        raise BadInputError.at(("current",), "This is not your password.", "Type it again.")
    password_hash = passwords.hash_password(change.new)
    with backend.database.writing() as session:
        user = session.get_one(UserRow, caller.user_id)
        if user.password_hash != stored:
            raise HTTPException(409, "Your password has just been changed or reset.")
        user.password_hash = password_hash
        revoke_tokens(session, user.id, "session", "link", "invitation", sparing=caller)


@router.post("/sign-in-links", status_code=201)
def create_sign_in_link(caller: AnyPerson, backend: TheBackend) -> SignInLink:
    with backend.database.writing() as session:
        token, secret = issue_token(session, caller.user_id, "link", made_with=caller)
    assert token.expires_at
    # Browsers never send the fragment, so the secret stays out of logs.
    return SignInLink(path=f"/sign-in#{secret}", expires_at=token.expires_at)


@router.get("/sessions")
def list_sessions(caller: AnyPerson, session: Reading) -> list[OpenSession]:
    """Your own, newest first."""
    mine = live_tokens("session").filter_by(user_id=caller.user_id).order_by(TokenRow.id.desc())
    return [
        OpenSession(id=t.id, name=t.name, created_at=t.created_at, current=t.id == caller.id)
        for t in session.scalars(mine)
    ]


@router.delete("/sessions/{token_id}", status_code=204)
def revoke_session(token_id: Id, caller: AnyPerson, request: Request, backend: TheBackend) -> None:
    revoke_own(backend, request, caller, "session", token_id)


def _invitation(session: Session, proof: Secret) -> TokenRow:
    invitation = find_token(session, proof.secret.strip(), "invitation")
    if invitation is None:
        message = "This invitation is wrong, used or expired. Ask an admin for a new one."
        raise HTTPException(404, message)
    return invitation


def _invited(backend: Backend, proof: Secret) -> UserRow:
    with backend.database.reading() as session:
        return _invitation(session, proof).user


def _open_session(
    session: Session,
    user: UserRow,
    request: Request,
    response: Response,
    made_with: TokenRow | None = None,
) -> Account:
    agent = request.headers.get("user-agent", "")
    browser = next((name for mark, name in _BROWSERS.items() if mark in agent), "A program")
    label = f"{browser} at {client_address(request)}"
    _, secret = issue_token(session, user.id, "session", label, made_with=made_with)
    response.set_cookie(
        session_cookie(request),
        secret,
        max_age=int(LIFETIMES["session"].total_seconds()),
        httponly=True,
        samesite="strict",
        secure=request.url.scheme == "https",
    )
    note_user(request, user.name)
    return account_view(user)
