# SPDX-License-Identifier: Apache-2.0
"""People's accounts, for admins. None is ever deleted, since results keep their owners."""

from fastapi import APIRouter, HTTPException, Request
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from boardyard_backend.accounts.access import ADMINS_ONLY, Admin
from boardyard_backend.accounts.auditing import note_detail
from boardyard_backend.accounts.tokens import (
    BUILT_IN_ADMIN,
    BUILT_IN_WORKER,
    issue_token,
    revoke_tokens,
    still_holds,
)
from boardyard_backend.context import Reading, TheBackend
from boardyard_backend.store.account_tables import UserRow
from boardyard_schemas.accounts import Account, Invitation, NewUser, Role, User, UserChange
from boardyard_schemas.names import Name
from boardyard_schemas.problems import BadInputError, suggest

router = APIRouter(prefix="/users", tags=["accounts"], dependencies=ADMINS_ONLY)

_PEOPLE = select(UserRow).where(UserRow.role != Role.WORKER).order_by(func.lower(UserRow.name))


def find_person(session: Session, name: str) -> UserRow | None:
    """Capitals make no difference, so that nobody can pass as another."""
    if not (name.isascii() and name.isprintable()):  # a database may choke on the rest
        return None
    return session.scalar(_PEOPLE.where(func.lower(UserRow.name) == name.lower()))


def account_view(user: UserRow) -> Account:
    return Account(name=user.name, role=user.role, has_password=user.password_hash is not None)


@router.get("")
def list_users(session: Reading) -> list[User]:
    return [_view(user) for user in session.scalars(_PEOPLE)]


@router.post("", status_code=201)
def add_user(new: NewUser, request: Request, backend: TheBackend) -> Invitation:
    note_detail(request, f"{new.name}, {new.role}")
    with backend.database.writing() as session:
        if new.name.lower() == BUILT_IN_WORKER or find_person(session, new.name):
            raise BadInputError.at(("name",), "This name is taken.", "Choose another.")
        session.add(user := UserRow(name=new.name, role=Role(new.role)))
        session.flush()
        return _invite(session, user)


@router.patch("/{name}")
def change_user(
    name: Name, change: UserChange, caller: Admin, request: Request, backend: TheBackend
) -> User:
    """Disabling ends the sessions and links, and suspends the API tokens."""
    status = {None: None, True: "disabled", False: "enabled"}[change.disabled]
    note_detail(request, ", ".join(filter(None, (change.role, status))))
    with backend.database.writing() as session:
        user = _require(session, name)
        if user.name == BUILT_IN_ADMIN:
            raise HTTPException(409, "The built-in admin stays an admin, to let you back in.")
        # Whoever removes an admin is still one afterwards, so the last cannot be removed.
        if user.id == caller.user_id or not still_holds(session, caller):
            raise HTTPException(409, "Only another admin can change your account.")
        if change.role:
            user.role = Role(change.role)
        if change.disabled is not None:
            user.disabled = change.disabled
        if user.disabled:
            revoke_tokens(session, user.id, "session", "link", "invitation", sparing=caller)
        return _view(user)


@router.post("/{name}/reset")
def reset_password(name: Name, caller: Admin, backend: TheBackend) -> Invitation:
    """Forgets the password, and revokes the sessions, links and API tokens."""
    with backend.database.writing() as session:
        user = _require(session, name)
        if user.disabled:
            raise HTTPException(409, f"The account {user.name} is disabled. Enable it first.")
        user.password_hash = None
        revoke_tokens(session, user.id, "session", "link", "invitation", "api", sparing=caller)
        return _invite(session, user)


def _require(session: Session, name: str) -> UserRow:
    user = find_person(session, name)
    if user is None:
        fix = suggest(name, (person.name for person in session.scalars(_PEOPLE)))
        raise BadInputError.at(("name",), f"There is no account named '{name}'.", fix)
    return user


def _invite(session: Session, user: UserRow) -> Invitation:
    token, secret = issue_token(session, user.id, "invitation")
    assert token.expires_at
    return Invitation(name=user.name, path=f"/invitation#{secret}", expires_at=token.expires_at)


def _view(user: UserRow) -> User:
    built_in = user.name == BUILT_IN_ADMIN
    return User(**dict(account_view(user)), disabled=user.disabled, built_in=built_in)
