# SPDX-License-Identifier: Apache-2.0
"""Looks for what would keep a lab from working. It changes nothing."""

import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal
from urllib.parse import urlsplit

from boardyard.connection import configured_lab
from boardyard.settings import from_environment
from boardyard.supervision.ports import is_listening
from boardyard.supervision.record import read_record
from boardyard.terminal import printable
from boardyard_backend.console import console_folder
from boardyard_lab.builds import cache_dir, run_tool
from boardyard_lab.checkup import check_description
from boardyard_lab.debian import COMPILERS, EMULATOR, SERVERS, SIGROK, ToolSet, installed
from boardyard_lab.errors import LabError
from boardyard_lab.inventory import load_inventory
from boardyard_schemas.client import LabUnreachableError, RefusedError
from boardyard_schemas.farm import Board, BoardState
from boardyard_schemas.health import CheckFinding
from boardyard_schemas.home import default_home
from boardyard_schemas.images import Image
from boardyard_schemas.problems import BadInputError
from boardyard_workers.settings import HostSettings

MIN_FREE_GIB = 2

_SYSTEM_PROGRAMS = {"dpkg-deb": "dpkg", "apt-get": "apt", "setpriv": "util-linux"}
_FETCHED_PROGRAMS = (
    (SERVERS, "redis-server", "--version"),
    (SERVERS, "influxd", "version"),
    (EMULATOR, "qemu-system-aarch64", "--version"),
    (COMPILERS, "aarch64-linux-gnu-gcc", "--version"),
)


@dataclass(frozen=True)
class Finding:
    verdict: Literal["ok", "note", "skip", "wrong"]
    subject: str
    text: str
    fix: str = ""

    def __str__(self) -> str:
        fix = f"\n{'':6} Fix: {self.fix}" if self.fix else ""
        return printable(f"{self.verdict:6} {self.subject}: {self.text}{fix}")


def examine() -> Iterator[Finding]:
    checks: dict[str, Callable[[], Iterator[Finding]]] = {
        "system": _system,
        "folders": _folders,
        "tools": _tools,
        "console": _console,
        "inventory": _inventory,
        "parts": _parts,
        "lab": _lab,
    }
    for subject, check in checks.items():
        try:
            yield from check()
        except (BadInputError, LabError) as error:  # these carry their own fix
            yield Finding("wrong", subject, str(error))


def _system() -> Iterator[Finding]:
    for program, package in _SYSTEM_PROGRAMS.items():
        if shutil.which(program) is None:
            fix = f"Use Debian 12 or 13, with the package {package}."
            yield Finding("wrong", "system", f"{program} is not on PATH.", fix)
    if (cores := len(os.sched_getaffinity(0))) < 2:
        yield Finding("note", "system", "With one core, a busy board stalls and runs end invalid.")
    else:
        yield Finding("ok", "system", f"{cores} cores")


def _folders() -> Iterator[Finding]:
    for setting, folder in (("BOARDYARD_HOME", default_home()), ("BOARDYARD_CACHE", cache_dir())):
        nearest = next(path for path in (folder, *folder.parents) if os.path.exists(path))  # noqa: PTH110
        free_gib = shutil.disk_usage(nearest).free / 2**30
        if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
            fix = f"Set {setting} to a folder that you can write to."
            yield Finding("wrong", setting, f"{folder} cannot be written.", fix)
        elif free_gib < MIN_FREE_GIB:
            fix = f"Free {MIN_FREE_GIB} GiB there, or set {setting} to a folder on another disk."
            yield Finding("wrong", setting, f"{folder} has only {free_gib:.1f} GiB free.", fix)
        else:
            yield Finding("ok", setting, f"{folder}, {free_gib:.0f} GiB free")


def _tools(programs: Iterable[tuple[ToolSet, str, str]] = _FETCHED_PROGRAMS) -> Iterator[Finding]:
    for toolset, program, version_flag in programs:
        if (tools := installed(toolset)) is None:
            yield Finding("wrong", program, "It has not been fetched.", "Run 'boardyard setup'.")
            continue
        try:
            version = run_tool([tools.program(program), version_flag]).partition("\n")[0]
            yield Finding("ok", program, version)
        except LabError as error:
            fix = f"Delete {tools.folder} and run 'boardyard setup'."
            yield Finding("wrong", program, str(error), fix)


def _console() -> Iterator[Finding]:
    if (console_folder() / "index.html").is_file():
        yield Finding("ok", "console", "built")
    else:
        fix = "In a checkout, run 'make setup'. Otherwise install Boardyard again."
        yield Finding("wrong", "console", "It has not been built.", fix)


def _inventory() -> Iterator[Finding]:
    path = from_environment(HostSettings).inventory
    inventory = load_inventory(path)
    yield Finding("ok", "inventory", f"{path}, {len(inventory.boards)} boards")
    for board in inventory.boards:
        if (described := check_description(board)).verdict == "wrong":
            yield Finding("wrong", board.name, described.text)
    if inventory.needs_sigrok and installed(SIGROK):
        yield from _tools([(SIGROK, "sigrok-cli", "--version")])
    elif inventory.needs_sigrok:
        yield Finding("note", "sigrok-cli", "It will be fetched when the lab starts.")


def _parts() -> Iterator[Finding]:
    if (record := read_record(default_home())) is None:
        return
    addresses = {
        "api": record.url,
        "coordinator": record.coordinator,
        "influxdb": record.influx_url,
    }
    for part, pid in record.pids.items():
        address = addresses.get(part)
        port = urlsplit(f"//{address.removeprefix('http://')}").port if address else None
        fix = f"It is restarted by itself. If this lasts, read {default_home()}/logs/{part}.log."
        if pid is None or not Path(f"/proc/{pid}").exists():
            yield Finding("wrong", part, "It is not running.", fix)
        elif port and not is_listening(port):
            yield Finding("wrong", part, f"Nothing listens at {address}.", fix)
        else:
            yield Finding("ok", part, f"process {pid}" + (f", at {address}" if address else ""))


def _lab() -> Iterator[Finding]:
    if (client := configured_lab()) is None:
        yield Finding("note", "lab", "No shared lab is running. 'boardyard up' starts one.")
        return
    try:
        with client:
            boards, images = client.get("/boards", list[Board]), client.get("/images", list[Image])
    except (LabUnreachableError, RefusedError) as error:
        fix = "Check BOARDYARD_URL and BOARDYARD_TOKEN, and that the API is running."
        yield Finding("wrong", "lab", str(error), fix)
        return
    if not any(image.name == "stock" for image in images):
        yield Finding("wrong", "lab", "It has no stock image.", "Run 'boardyard images stock'.")
    for board in boards:
        if board.state is BoardState.OFFLINE:
            fix = f"Check the agent of host {board.host}, and run 'boardyard boards check' there."
            yield Finding("wrong", board.name, board.reason or "offline", fix)
        else:
            yield Finding("ok", board.name, board.reason or board.state)


def show_step(board: str, found: CheckFinding) -> bool:
    """Prints one step of a board's check, and says whether it went well."""
    text = found.text.replace("\n", f"\n{'':7}")
    print(Finding(found.verdict, f"{board}, {found.step}", text, found.fix), flush=True)
    return found.verdict != "wrong"
