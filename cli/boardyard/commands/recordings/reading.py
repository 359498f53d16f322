# SPDX-License-Identifier: Apache-2.0
"""The `boardyard recording` commands that change nothing."""

import re
from pathlib import Path
from typing import Annotated

import typer

from boardyard.commands.parameters import AsJson, flag, option
from boardyard.commands.recordings.parameters import Devices, Source, source
from boardyard.terminal import print_line
from boardyard_schemas.problems import BadInputError, validated

app = typer.Typer()

_DEFAULT_ROWS, _DEFAULT_BYTES = 50, 256


@app.command()
def inspect(
    path: Source,
    address: Annotated[
        str | None,
        typer.Argument(metavar="[ADDRESS]", help="Of the bytes that --memory shows."),
    ] = None,
    *,
    as_json: AsJson = False,
    devices: Devices = None,
    events: Annotated[bool, flag("--events", "List events.")] = False,
    words: Annotated[
        str | None,
        option(
            "WORDS",
            "Only events that match all of: part of a name, a kind, a value, FIELD=VALUE or "
            "reg:NAME. A leading - negates a word.",
            "--filter",
        ),
    ] = None,
    unfold: Annotated[bool, flag("--unfold", "List every turn of polling loops.")] = False,
    first: Annotated[int | None, option("N", "List from this event on.", min=0)] = None,
    limit: Annotated[
        int | None, option("N", f"List so many, not {_DEFAULT_ROWS}.", min=1, max=100_000)
    ] = None,
    event: Annotated[int | None, option("N", "One event, with its fields.", min=0)] = None,
    job: Annotated[
        int | None, option("N", "One job or request, from 1, with its descriptors.", min=1)
    ] = None,
    registers: Annotated[bool, flag("--registers", "Statistics of every register.")] = False,
    memory: Annotated[
        bool, flag("--memory", "The address space; or, followed by an ADDRESS, the bytes there.")
    ] = False,
    size: Annotated[
        int | None, option("BYTES", f"Show so many, not {_DEFAULT_BYTES}.", min=1, max=4096)
    ] = None,
    at: Annotated[int | None, option("N", "Show memory as it was at this event.", min=0)] = None,
    template: Annotated[bool, flag("--template", "Parameters and constraints.")] = False,
) -> None:
    """What a recording holds: a summary, or else what the options ask for."""
    from boardyard.recordings.devices import choose_devices
    from boardyard.recordings.inspecting import Inspection
    from boardyard.recordings.opening import load
    from boardyard_schemas.files.errors import naming
    from boardyard_schemas.recordings.models import EventFilter

    start = _address(address, memory=memory, described=size is not None or at is not None)
    wanted = validated(EventFilter, q=words or "", first=first or 0, unfold=unfold)
    chosen = choose_devices(devices or ())
    inspection = Inspection(load(path, chosen), chosen.catalog)
    with naming(str(path)):
        if events or unfold or (words, first, limit) != (None, None, None):
            inspection.ask_events(wanted, limit or _DEFAULT_ROWS)
        if event is not None:
            inspection.ask_event(event)
        if job is not None:
            inspection.ask_job(job)
        if registers:
            inspection.ask_registers()
        if start is not None:
            inspection.ask_memory(start, size or _DEFAULT_BYTES, at)
        elif memory:
            inspection.ask_address_space()
        if template:
            inspection.ask_template()
    inspection.print_json() if as_json else inspection.print_for_people()


@app.command()
def diff(
    a: Annotated[Path, source("A")],
    b: Annotated[Path, source("B")],
    *,
    as_json: AsJson = False,
    devices: Devices = None,
    ignore: Annotated[
        list[str] | None, option("REGISTER", "Take it as volatile too. Repeatable.")
    ] = None,
    exact: Annotated[
        bool, flag("--exact", "Also compare data words, addresses, volatile registers and dumps.")
    ] = False,
    context: Annotated[
        int, typer.Option(metavar="N", min=0, max=200, help="Rows each side of the divergence.")
    ] = 3,
) -> None:
    """Where two recordings first really differ. Exits 0 if they are the same, and 1 if not."""
    from boardyard.recordings.diff_report import diff_json, lines_of_divergence, print_diff
    from boardyard.recordings.opening import diff_recordings, open_recording

    first, second = (open_recording(path, devices or ()) for path in (a, b))
    comparison = diff_recordings(first, second, ignore=ignore or (), exact=exact)
    found = comparison.diff()
    lines = lines_of_divergence(found, first, second)
    if as_json:
        print(diff_json(found, lines))
    else:
        print_diff(comparison, found, (a, b), lines, context)
    raise typer.Exit(0 if found.same else 1)


@app.command()
def verify(
    path: Source,
    *,
    as_json: AsJson = False,
    devices: Devices = None,
    keys: Annotated[
        list[str] | None,
        option("PEM_OR_HEX", "A public key, of which one must have signed. Repeatable.", "--key"),
    ] = None,
) -> None:
    """Check a recording's structure and signature. Exits 1 if it is unsound, or no key signed."""
    import json

    from boardyard.recordings.opening import open_recording
    from boardyard.recordings.report import print_verdict
    from boardyard_schemas.recordings.signing import load_public

    trusted = [load_public(key) for key in keys or ()]
    verdict = open_recording(path, devices or ()).verdict(trusted)
    passed = verdict.sound and (not trusted or verdict.signature.state == "trusted")
    if as_json:
        print(json.dumps({"passed": passed, **verdict.model_dump(mode="json")}, indent=2))
    else:
        print_verdict(verdict)
        but = ", but none of those keys signed it" if verdict.sound and not passed else ""
        print_line(f"{path} is {'sound' if verdict.sound else 'not sound'}{but}.")
    raise typer.Exit(0 if passed else 1)


@app.command()
def coverage(
    sources: Annotated[list[str], typer.Argument(metavar="CAMPAIGN|FILES...", show_default=False)],
    *,
    as_json: AsJson = False,
    request: Annotated[
        str | None,
        option("WORDS", "Ask about one, as in 'write=0 blocks=8 sector=64'. Exit 1 if uncovered."),
    ] = None,
) -> None:
    """Which requests a campaign's driverlet templates, or those in files, can serve."""
    from boardyard.recordings.coverage import print_coverage, read_coverage
    from boardyard_schemas.recordings.coverage.models import Coverage

    answer = read_coverage(sources, request)
    if as_json:
        print(answer.model_dump_json(indent=2))
    elif isinstance(answer, Coverage):
        print_coverage(answer)
    else:
        print_line(f"{'Covered' if answer.state == 'covered' else 'Not covered'}. {answer.reason}")
    if not isinstance(answer, Coverage) and answer.state != "covered":
        raise typer.Exit(1)


@app.command("devices")
def list_devices(
    device: Annotated[
        str | None, typer.Argument(metavar="[DEVICE]", help="A name, or an SVD or YAML file.")
    ] = None,
    *,
    as_json: AsJson = False,
) -> None:
    """The register maps that come with Boardyard, or one device's registers."""
    from pydantic import TypeAdapter

    from boardyard.recordings.devices import choose_devices
    from boardyard.recordings.report import print_device, print_devices
    from boardyard_schemas.recordings.listings import DeviceListing

    chosen = choose_devices([device] if device else [])
    if device:
        one = chosen.catalog.require(chosen.options.devices[0])
        print(one.model_dump_json(indent=2)) if as_json else print_device(one)
        return
    listed = [DeviceListing.of(each, built_in=True) for each in chosen.catalog.all()]
    if as_json:
        print(TypeAdapter(list[DeviceListing]).dump_json(listed, indent=2).decode())
    else:
        print_devices(listed)


def _address(text: str | None, *, memory: bool, described: bool) -> int | None:
    if text is None:
        if described:
            raise BadInputError.at((), "--size and --at need an address.", "Add --memory ADDRESS.")
        return None
    if not memory:
        fix = "Give one recording, and put an address after --memory."
        raise BadInputError.at((), f"{text!r} is one argument too many.", fix)
    if not re.fullmatch(r"(0x)?[0-9a-f]{1,16}", digits := text.lower().replace("_", "")):
        fix = "Write it in hexadecimal, as in 0xffff9000."
        raise BadInputError.at(("--memory",), f"{text!r} is no address.", fix)
    return int(digits, 16)
