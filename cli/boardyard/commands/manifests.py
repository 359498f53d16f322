# SPDX-License-Identifier: Apache-2.0
"""`boardyard manifest`, which needs no lab."""

import json
import os
import re
import secrets
import shlex
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from boardyard.commands.parameters import AsJson, flag, option
from boardyard.outputs import check_folder_of, check_output
from boardyard.terminal import one_line, print_facts, say
from boardyard_schemas.drafts import drafting
from boardyard_schemas.problems import BadInputError
from boardyard_schemas.text_files import decode_text, read_start

if TYPE_CHECKING:
    from boardyard_schemas.manifests.layout import Manifest

app = typer.Typer(help="Make and read TrustShadow's manifests.", no_args_is_help=True)

_Paths = list[str] | None
_KEY = re.compile("[0-9a-fA-F]{64}")


@app.command()
def make(
    programs: Annotated[list[str], typer.Argument(help="All that it may run, by name or path.")],
    root: Annotated[Path, option("DIR", "A trusted copy of the board's root.", "--root")],
    device_key: Annotated[
        str, option("HEX", "What `trustshadow --device-key` prints on the board.", "--device-key")
    ],
    sign_with: Annotated[
        Path, option("PEM", "The private key whose public one the image has.", "--sign-with")
    ],
    key_file: Annotated[
        Path, option("FILE", "The protected files' key. It is made if it is missing.", "--key-file")
    ],
    out: Annotated[Path, option("FILE", "The manifest to write.", "--out", dir_okay=False)],
    protect: Annotated[_Paths, option("PATH", "A file or folder to encrypt.", "--protect")] = None,
    data: Annotated[
        _Paths, option("PATH", "A public file to check as it is read.", "--data")
    ] = None,
    library: Annotated[_Paths, option("NAME", "One that is loaded by dlopen.", "--library")] = None,
    only: Annotated[
        str | None, option("WORDS", "Allow only this: 'FOLDER /PROGRAM ARGUMENT...'.", "--only")
    ] = None,
    clear_memory: Annotated[bool, flag("--clear-memory", "Do not encrypt memory.")] = False,
    force: Annotated[bool, flag("--force", "Replace the file at --out.")] = False,
    as_json: AsJson = False,
) -> None:
    """Hash programs and their libraries, wrap a key for one board, and sign it all."""
    from boardyard_schemas.manifests import gathering, layout
    from boardyard_schemas.recordings.signing import load_key

    signing_key, device = load_key(sign_with), _key_bytes(device_key, "--device-key")
    check_output(out, sign_with, force=force)
    if out.resolve() == key_file.resolve():
        raise BadInputError.at((), "This is the key file too.", "Give another name.", str(out))
    manifest = gathering.gather(
        root, programs, libraries=library or (), data=data or (), protected=protect or ()
    )
    manifest = replace(manifest, encrypts_memory=not clear_memory, arguments=_fixed(only))
    signed = layout.sign(manifest.unsigned(device, _application_key(key_file)), signing_key)
    with drafting(out) as draft:
        draft.write_bytes(signed)
    say(f"Wrote {out}.")
    _report(manifest, as_json)


@app.command()
def show(
    file: Annotated[Path, typer.Argument(help="A manifest.")], as_json: AsJson = False
) -> None:
    """What a manifest allows and protects. Its signature is not checked."""
    from boardyard_schemas.manifests import layout

    content = read_start(file, layout.MAX_BYTES + 1)
    _report(layout.read_unsigned(content[: -layout.SIGNATURE_BYTES], str(file)), as_json)


def _key_bytes(text: str, source: str) -> bytes:
    if not _KEY.fullmatch(text.strip()):
        raise BadInputError.at((), "This is no key.", "Give its 64 hexadecimal digits.", source)
    return bytes.fromhex(text)


def _application_key(path: Path) -> bytes:
    if not path.exists():
        check_folder_of(path)
        with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "w") as file:
            print(secrets.token_hex(32), file=file)
        say(f"Made {path}. Without it, the protected files cannot be read after the next boot.")
    return _key_bytes(decode_text(read_start(path, 1024)), str(path))


def _fixed(only: str | None) -> tuple[str, ...]:
    if only is None:
        return ()
    try:
        folder, program, *rest = shlex.split(only)
    except ValueError:
        folder = program = ""
    if not (folder.startswith("/") and program.startswith("/")):
        fix = "Write an absolute folder, the program's absolute path, and its arguments."
        raise BadInputError.at((), "This is no command.", fix, "--only")
    return (folder, program, program, *rest)


def _report(manifest: "Manifest", as_json: bool) -> None:
    from boardyard_schemas.manifests.layout import Kind

    names = {
        kind.name.lower(): [name.text for name in manifest.names if name.kind == kind]
        for kind in Kind
    }
    size = sum(file.size for file in manifest.files)
    facts = {"encrypts_memory": manifest.encrypts_memory, "only": manifest.arguments}
    if as_json:
        print(json.dumps({"files": len(manifest.files), "bytes": size, **names, **facts}, indent=2))
        return
    print_facts(
        {
            "Files": f"{len(manifest.files)}, of {size:,} bytes",
            **{kind.title(): _some(texts) for kind, texts in names.items()},
            "Memory": "encrypted" if manifest.encrypts_memory else "clear, in secure RAM",
            "Command": one_line(shlex.join(manifest.arguments[2:])) or "any",
        }
    )


def _some(texts: list[str], most: int = 8) -> str:
    more = f" and {len(texts) - most} more" if len(texts) > most else ""
    return one_line(", ".join(texts[:most])) + more or "none"
