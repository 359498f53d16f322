# SPDX-License-Identifier: Apache-2.0
"""`boardyard users` and `boardyard worker-tokens`. Both need an admin's token."""

from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from boardyard.terminal import console, say
from boardyard_schemas.problems import BadInputError

if TYPE_CHECKING:
    from boardyard_schemas.accounts import Invitation, User
    from boardyard_schemas.client import Client

app = typer.Typer(help="Add people, and change their accounts.", no_args_is_help=True)
worker_tokens = typer.Typer(help="Issue and revoke lab hosts' tokens.", no_args_is_help=True)

RoleName = Literal["viewer", "member", "admin"]


def _usable(name: str) -> str:
    """A name becomes part of a URL."""
    from pydantic import TypeAdapter, ValidationError

    from boardyard_schemas.names import Name
    from boardyard_schemas.problems import explain

    try:
        return TypeAdapter(Name).validate_python(name)
    except ValidationError as error:
        raise BadInputError([explain(found) for found in error.errors()], repr(name)) from error


NameArgument = Annotated[str, typer.Argument(callback=_usable)]


@app.command("list")
def list_users() -> None:
    """Everyone who has an account."""
    from rich.table import Table

    from boardyard_schemas.accounts import User

    with _lab() as client:
        users = client.get("/users", list[User])
    table = Table("Name", "Role", "State", box=None)
    for user in users:
        table.add_row(user.name, user.role, _state(user))
    console().print(table)


@app.command()
def add(name: NameArgument, role: RoleName = "member") -> None:
    """Add a person. Prints the link at which they choose a password."""
    from boardyard_schemas.accounts import Invitation, NewUser

    with _lab() as client:
        _print_link(client, client.post("/users", NewUser(name=name, role=role), Invitation))


@app.command()
def reset(name: NameArgument) -> None:
    """Revoke a person's password, sessions and API tokens. Prints a new link."""
    from boardyard_schemas.accounts import Invitation

    with _lab() as client:
        _print_link(client, client.post(f"/users/{name}/reset", None, Invitation))


@app.command()
def set_role(name: NameArgument, role: RoleName) -> None:
    """Change a person's role, with effect at once."""
    _change(name, role=role)


@app.command()
def disable(name: NameArgument) -> None:
    """Shut a person out. Their campaigns and results stay."""
    _change(name, disabled=True)


@app.command()
def enable(name: NameArgument) -> None:
    """Let a disabled account back in."""
    _change(name, disabled=False)


@worker_tokens.command("list")
def list_worker_tokens() -> None:
    """The tokens that have been issued, by lab host."""
    from rich.table import Table

    from boardyard_schemas.accounts import Token

    with _lab() as client:
        tokens = client.get("/worker-tokens", list[Token])
    table = Table("Id", "Host", "Issued", box=None)
    for token in tokens:
        table.add_row(str(token.id), token.name, f"{token.created_at.astimezone():%Y-%m-%d %H:%M}")
    console().print(table)


@worker_tokens.command()
def issue(host: NameArgument) -> None:
    """Print a new token that acts only for this lab host."""
    from boardyard_schemas.accounts import IssuedToken, NewWorkerToken

    with _lab() as client:
        token = client.post("/worker-tokens", NewWorkerToken(name=host), IssuedToken)
    say(f"On {host}, set BOARDYARD_WORKER_TOKEN to this. It is shown only once.")
    print(token.secret)


@worker_tokens.command()
def revoke(token_id: Annotated[int, typer.Argument(metavar="ID")]) -> None:
    """Cut off the host that uses this token."""
    with _lab() as client:
        client.tell("DELETE", f"/worker-tokens/{token_id}")


def _lab() -> AbstractContextManager["Client"]:
    from boardyard.connection import connect, no_lab

    # A private lab's address would be of no use in a link.
    return connect(otherwise=no_lab)


def _change(name: str, role: RoleName | None = None, disabled: bool | None = None) -> None:
    from boardyard_schemas.accounts import UserChange

    with _lab() as client:
        client.tell("PATCH", f"/users/{name}", UserChange(role=role, disabled=disabled))


def _state(user: "User") -> str:
    if user.disabled:
        return "disabled"
    if user.built_in:
        return "built in"
    return "active" if user.has_password else "invited"


def _print_link(client: "Client", invitation: "Invitation") -> None:
    until = f"{invitation.expires_at.astimezone():%Y-%m-%d %H:%M}"
    say(f"Give {invitation.name} this link. It works once, until {until}.")
    print(client.url + invitation.path)
