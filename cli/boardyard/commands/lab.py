# SPDX-License-Identifier: Apache-2.0
"""Commands that set a lab up, start it and look after it."""

import signal
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated

import typer

from boardyard.terminal import say
from boardyard_lab.errors import LabError

if TYPE_CHECKING:
    from boardyard_schemas.client import Client

app = typer.Typer()


@app.command()
def setup() -> None:
    """Fetch QEMU, the servers and the compilers, and build the stock image."""
    from boardyard.supervision.setup import set_up

    set_up()


@app.command()
def up(
    port: Annotated[
        int | None, typer.Option(min=1, max=65535, help="The console's; by default, a free one.")
    ] = None,
) -> None:
    """Start a whole lab on this machine, and keep it running until Ctrl-C."""
    from boardyard.supervision.local_lab import local_lab
    from boardyard.supervision.ports import is_free
    from boardyard.supervision.record import HomeInUseError
    from boardyard_schemas.client import Client

    if port and not is_free(port):
        raise typer.BadParameter(f"port {port} is taken or not allowed.", param_hint="--port")
    try:
        with suppress(KeyboardInterrupt), local_lab(private=False, port=port) as lab:
            with Client(lab.url, lab.token) as client:
                link = _sign_in_link(client)
            print(f"\nBoardyard is up. This link signs you in:\n\n    {link}\n", flush=True)
            say("Press Ctrl-C to stop. 'boardyard doctor' shows where each part listens.")
            try:
                while True:
                    signal.pause()
            finally:
                with suppress(OSError):  # the terminal may be what went away
                    say("Stopping the lab.")
    except HomeInUseError as error:
        raise LabError(f"{error} 'boardyard sign-in-link' prints a link to it.") from error


@app.command()
def sign_in_link() -> None:
    """Print a link that signs you in to the running lab. It works for 24 hours."""
    from boardyard.connection import connect, no_lab

    with connect(otherwise=no_lab) as client:
        print(_sign_in_link(client))


@app.command()
def doctor() -> None:
    """Check this machine and the running lab, and say how to mend what is wrong."""
    from boardyard.doctor import examine

    healthy = True
    for finding in examine():
        print(finding)
        healthy &= finding.verdict != "wrong"
    raise typer.Exit(0 if healthy else 1)


def _sign_in_link(client: "Client") -> str:
    from boardyard_schemas.accounts import SignInLink

    return client.url + client.post("/sign-in-links", None, SignInLink).path
