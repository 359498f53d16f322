# SPDX-License-Identifier: Apache-2.0
"""The `boardyard boards` commands that go through the lab, and so work from any machine."""

import time
from typing import Annotated
from urllib.parse import quote

import typer

from boardyard.terminal import printable, say

app = typer.Typer()

BoardName = Annotated[str, typer.Argument(help="The board.")]


@app.command("list")
def list_boards() -> None:
    """Show each board's state, and who has it or why nobody can."""
    from boardyard.connection import connect, no_lab
    from boardyard_schemas.farm import Board

    with connect(otherwise=no_lab) as client:
        boards = client.get("/boards", list[Board])
    width = max((len(board.name) for board in boards), default=0)
    for board in boards:
        note = board.reason or ""
        if holder := board.holder:
            run = f"run {holder.run_id} of {holder.campaign_name}" if holder.run_id else None
            note = ", ".join(filter(None, [holder.owner or "a health check", run]))
        print(printable(f"{board.name:{width}}  {board.state:11}  {note}".rstrip()))


@app.command()
def health(name: BoardName) -> None:
    """Have the lab check a board when it is next free. It overwrites the board's disk."""
    from boardyard.connection import connect, no_lab
    from boardyard.doctor import show_step
    from boardyard_schemas.health import HealthCheck, NewCheck

    path = f"{_path(name)}/checks"
    with connect(otherwise=no_lab) as client:
        check = client.post(path, NewCheck(), HealthCheck)
        say(f"Checking {name} with the image {check.image_name}, once it is free.")
        while check.finished_at is None:
            time.sleep(1)
            [check] = (each for each in client.get(path, list[HealthCheck]) if each.id == check.id)
    for finding in check.findings:
        show_step(name, finding)
    print(printable(f"The check: {check.state}. {check.message or ''}".strip()))
    raise typer.Exit(0 if check.state == "passed" else 1)


@app.command()
def maintenance(
    name: BoardName,
    reason: Annotated[str | None, typer.Option(help="Shown to whoever waits for it.")] = None,
    end: Annotated[bool, typer.Option("--end", help="Put it back in service.")] = False,
) -> None:
    """Take a board out of service, once what holds it has finished."""
    from boardyard.connection import api_only, connect
    from boardyard_schemas.health import Maintenance

    if end == (reason is not None):
        raise typer.BadParameter("give either --reason or --end.")
    # Unchecked here, as the lab words its refusal better.
    why = None if reason is None else Maintenance.model_construct(reason=reason)
    with connect(otherwise=api_only) as client:
        client.tell("DELETE" if end else "PUT", f"{_path(name)}/maintenance", why)
    print(f"{name} is {'no longer ' if end else ''}in maintenance.")


def _path(name: str) -> str:
    return f"/boards/{quote(name, safe='')}"
