# SPDX-License-Identifier: Apache-2.0
"""`boardyard storage`, `cleanup`, `pin` and `unpin`."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from boardyard.commands.parameters import AsJson
from boardyard.terminal import say
from boardyard_schemas.problems import BadInputError

if TYPE_CHECKING:
    from boardyard.supervision.record import LabRecord

app = typer.Typer()

_PATIENCE_S = 3600


class Kind(StrEnum):
    CAMPAIGN = "campaign"
    TRACE = "trace"
    RECORDING = "recording"
    IMAGE = "image"


Name = Annotated[str, typer.Argument(help="An id; or a name, for the newest campaign or image.")]


@app.command()
def storage(as_json: AsJson = False) -> None:
    """What takes the lab's disk, what is pinned, and the standing clean-up policy."""
    from boardyard.connection import connect
    from boardyard.storage.reports import print_storage
    from boardyard_schemas.storage import Pin, Storage

    with connect(otherwise=_api_even_on_a_full_disk) as client:
        found = client.get("/storage", Storage)
        if as_json:
            print(found.model_dump_json(indent=2))
        else:
            print_storage(found, client.get("/pins", list[Pin]))


@app.command()
def cleanup(
    older_than: Annotated[
        str | None, typer.Option(metavar="AGE", help="Remove what is older, as in 90d or 12h.")
    ] = None,
    quota: Annotated[
        str | None, typer.Option(metavar="SIZE", help="Remove the oldest beyond it, as in 200GiB.")
    ] = None,
    audit_days: Annotated[
        int, typer.Option(min=30, max=36500, help="How long audit entries stay.")
    ] = 365,
    yes: Annotated[bool, typer.Option("--yes", help="Go ahead without asking.")] = False,
    standing: Annotated[
        bool, typer.Option("--standing", help="Have the lab apply these rules from now on.")
    ] = False,
    end_standing: Annotated[
        bool, typer.Option("--end-standing", help="Only end the standing policy.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Show which old files and images would go, and remove them if you agree.

    Runs and metrics stay, as does whatever is pinned or still needed.
    """
    from boardyard.connection import connect
    from boardyard.storage.arguments import cleanup_rules
    from boardyard.storage.reports import print_preview
    from boardyard_schemas.storage import Cleanup, CleanupOrder, CleanupPreview

    rules = cleanup_rules(older_than, quota, audit_days)
    if end_standing and (standing or older_than or quota):
        raise BadInputError.at(("--end-standing",), "This takes no rules.", "Give it alone.")
    with connect(otherwise=_api_even_on_a_full_disk) as client:
        if end_standing:
            client.tell("DELETE", "/cleanup/policy")
            say("The lab has no standing policy now.")
            return
        shown: Cleanup
        shown = preview = client.post("/cleanup/preview", rules, CleanupPreview, timeout_s=600)
        if not as_json:
            print_preview(preview)
        question = "Do this now, and from now on?" if standing else "Remove these?"
        if (standing or not preview.is_empty) and _agrees(question, yes=yes, may_ask=not as_json):
            order = CleanupOrder(preview_id=preview.id)
            shown = client.post("/cleanup", order, Cleanup, timeout_s=_PATIENCE_S)
            say(f"Removed {shown.in_words()}.")
            if standing:
                client.tell("PUT", "/cleanup/policy", rules)
                say(f"The lab will go on removing {rules.in_words()}.")
    if as_json:
        print(shown.model_dump_json(indent=2))


@app.command()
def pin(kind: Kind, name: Name) -> None:
    """Keep a campaign's files, a trace, a recording or an image from clean-up."""
    from boardyard.connection import connect
    from boardyard.storage.arguments import pin_target
    from boardyard.storage.reports import pin_text
    from boardyard_schemas.storage import Pin

    with connect(otherwise=_api_even_on_a_full_disk) as client:
        made = client.post("/pins", pin_target(client, kind, name), Pin)
    print(f"Pinned {pin_text(made)}.")


@app.command()
def unpin(kind: Kind, name: Name) -> None:
    """Let clean-up take it again."""
    from boardyard.connection import connect
    from boardyard.storage.arguments import pin_target
    from boardyard.storage.reports import pin_text
    from boardyard_schemas.storage import Pin

    with connect(otherwise=_api_even_on_a_full_disk) as client:
        wanted = dict(pin_target(client, kind, name)).items()
        found = next((p for p in client.get("/pins", list[Pin]) if wanted <= dict(p).items()), None)
        if found is None:
            fix = "'boardyard storage' lists the pins."
            raise BadInputError.at((), f"The {kind} '{name}' is not pinned.", fix)
        client.tell("DELETE", f"/pins/{found.id}")
    print(f"Unpinned {pin_text(found)}.")


def _agrees(question: str, *, yes: bool, may_ask: bool) -> bool:
    if yes or (may_ask and sys.stdin.isatty() and typer.confirm(question, err=True)):
        return True
    say("Nothing was changed. To go ahead without being asked, add --yes.")
    return False


@contextmanager
def _api_even_on_a_full_disk() -> Iterator["LabRecord"]:
    from boardyard.connection import api_only
    from boardyard_backend.store.room import Room
    from boardyard_schemas.home import default_home

    if default_home().is_dir():
        Room(default_home(), reserve_bytes=0).shed_ballast()
    with api_only() as record:
        yield record
