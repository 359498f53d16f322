# SPDX-License-Identifier: Apache-2.0
"""`python -m boardyard_workers.builds.builder IMAGE INVENTORY [ORDER]` builds, and prints events.

It is a process of its own so that it can give way to boards, and runs today's code in a worker
that was started last month.
"""

import os
import signal
import sys
from pathlib import Path

from pydantic import BaseModel, ValidationError

from boardyard_lab.building import Inputs, build_image, fingerprint, firmware_dir, list_images
from boardyard_lab.builds import file_sha256
from boardyard_lab.commits import commit_of
from boardyard_lab.errors import BuildError, ImageError, LabError
from boardyard_lab.images.parts import read_part
from boardyard_lab.inventory import load_inventory
from boardyard_lab.virtual.qemu_build import build_qemu
from boardyard_schemas.builds import BuildReport, Built
from boardyard_schemas.images import NewImage
from boardyard_schemas.problems import problems_of
from boardyard_schemas.runs import RunState

_LOWEST_PRIORITY = 19


class Order(BaseModel):
    """What goes into the image besides its sources. ORDER is a JSON file of one."""

    signing_key: str = ""
    recordings: dict[str, Path] = {}


class Event(BaseModel):
    step: str | None = None
    output: str | None = None
    report: BuildReport | None = None
    parts: tuple[Path, ...] = ()


def _emit(event: Event) -> None:
    print(event.model_dump_json(exclude_defaults=True), flush=True)


def _step(line: str) -> None:
    _emit(Event(step=line))


def _build(name: str, inventory: Path, order: Order) -> Event:
    folder = firmware_dir()
    # Before the build: if a file is saved meanwhile, the image must count as out of date.
    read, commit, summary = fingerprint(folder), commit_of(folder), list_images(folder).get(name)
    inputs = Inputs(bytes.fromhex(order.signing_key), order.recordings)
    built = build_image(name, _step, lambda line: _emit(Event(output=line)), inputs)
    try:
        image = NewImage.model_validate(
            {
                "name": name,
                "description": summary or "",
                "parts": {part: file_sha256(path) for part, path in built.parts.items()},
                "kernel_args": built.kernel_args,
                "sources": ({"commit": commit} if commit else {}) | built.sources,
            }
        )
    except ValidationError as error:
        raise BuildError(problems_of(error, NewImage)[0].describe()) from error
    for part, path in built.parts.items():
        for _ in read_part(part, path):
            pass
    if "firmware" in built.parts and any(b.virtual for b in load_inventory(inventory).boards):
        build_qemu(_step)
    result = Built(image=image, fingerprint=read, signing_key=built.signing_key.hex() or None)
    report = BuildReport(state=RunState.PASSED, built=result)
    return Event(report=report, parts=tuple(built.parts.values()))


def main() -> None:
    os.nice(_LOWEST_PRIORITY)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))  # so that half-made folders are removed
    try:
        order = Order.model_validate_json(Path(sys.argv[3]).read_bytes() if sys.argv[3:] else "{}")
        _emit(_build(sys.argv[1], Path(sys.argv[2]), order))
    except (BuildError, ImageError) as error:
        _emit(Event(report=BuildReport(state=RunState.FAILED, message=str(error))))
    except (LabError, OSError) as error:
        _emit(Event(report=BuildReport(state=RunState.ERROR, message=str(error))))


if __name__ == "__main__":
    main()
