# SPDX-License-Identifier: Apache-2.0
"""The `boardyard recording` commands that write a file, or add one to a lab."""

from pathlib import Path
from typing import Annotated

import typer

from boardyard.commands.parameters import AsJson, flag, option
from boardyard.commands.recordings.parameters import Devices, Source
from boardyard.outputs import check_folder_of, check_output
from boardyard.terminal import print_line, say
from boardyard_schemas.problems import BadInputError

app = typer.Typer()

Force = Annotated[bool, flag("--force", "Replace a file that is in the way.")]


@app.command()
def convert(
    path: Source,
    out: Annotated[Path, typer.Argument(metavar="OUT.rec", dir_okay=False)],
    *,
    devices: Devices = None,
    force: Force = False,
) -> None:
    """Write a recording as a .rec file, which opens without parsing."""
    from boardyard.recordings.devices import choose_devices
    from boardyard.recordings.opening import load
    from boardyard_schemas.recordings.draft import write_whole

    _check_target(out, path, force=force)
    recording = load(path, choose_devices(devices or ()))
    write_whole(out, [memoryview(recording.data)])
    for warning in recording.values_of("warning"):
        say(f"Warning: {warning}")
    print_line(f"Wrote {out}.")


@app.command()
def sign(
    path: Source,
    *,
    key: Annotated[Path, option("FILE", "A private key, as keygen makes.")],
    out: Annotated[
        Path | None, option("OUT.rec", "By default, a .rec is signed in place.", dir_okay=False)
    ] = None,
    devices: Devices = None,
    force: Force = False,
) -> None:
    """Sign a sound recording with a key of your own. This replaces any signature that it has."""
    from boardyard.recordings.devices import choose_devices
    from boardyard.recordings.opening import load
    from boardyard_schemas.recordings import signing
    from boardyard_schemas.recordings.inspecting.inspector import Inspector
    from boardyard_schemas.recordings.soundness import refuse_to_sign_unsound

    if out:
        _check_target(out, path, force=force)
    elif not _is_native(path):
        fix = "Give --out, to write a signed .rec."
        raise BadInputError.at((), "Only a .rec file is signed in place.", fix, str(path))
    private, chosen = signing.load_key(key), choose_devices(devices or ())
    recording = load(path, chosen)
    refuse_to_sign_unsound(Inspector(recording, chosen.catalog).verdict(()), str(path))
    signing.sign(recording, out or path.resolve(), private)
    print_line(f"Signed {out or path} with the key {signing.public_hex(private)}.")


@app.command()
def keygen(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Its public half is FILE.pub.")],
) -> None:
    """Make an Ed25519 key, and print its public half in hexadecimal."""
    from boardyard_schemas.recordings import signing

    public = Path(f"{file}.pub")
    for path in (file, public):
        if path.exists() or path.is_symlink():
            fix = "Give another name: a key is never replaced."
            raise BadInputError.at((), "It exists already.", fix, str(path))
    check_folder_of(file)
    signing.save_key(key := signing.new_key(), file)
    public.write_text(signing.public_pem(key))
    say(f"Wrote {file}, which is private, and {public}.")
    print(signing.public_hex(key))


@app.command()
def upload(path: Source, *, as_json: AsJson = False, devices: Devices = None) -> None:
    """Add a recording to the lab, with any register maps given as files. Prints its id."""
    from boardyard.connection import api_only, connect
    from boardyard.recordings.devices import choose_devices
    from boardyard.recordings.uploading import as_one_file, upload_recording

    chosen = choose_devices(devices or ())
    with as_one_file(path) as file, connect(otherwise=api_only) as client:
        listing = upload_recording(client, path, file, chosen)
    for warning in listing.summary.warnings if listing.summary else ():
        say(f"Warning: {warning}")
    print(listing.model_dump_json(indent=2) if as_json else listing.id)


def _is_native(path: Path) -> bool:
    from boardyard_schemas.recordings.layout import MAGIC

    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(MAGIC)) == MAGIC


def _check_target(out: Path, source: Path, *, force: bool) -> None:
    from boardyard_schemas.recordings.layout import SUFFIX

    if out.suffix.lower() != SUFFIX:
        raise BadInputError.at((), "Only .rec files are written.", "End it with .rec.", str(out))
    check_output(out, source, force=force)
