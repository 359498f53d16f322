# SPDX-License-Identifier: Apache-2.0
"""The daemon's side of a Probe."""

import asyncio
import mmap
from dataclasses import asdict
from pathlib import Path

from aiohttp import web

from boardyard_lab.errors import BadRequestError
from boardyard_lab.probe import SOUGHT_BYTES, Sightings
from boardyard_lab.virtual.direct.drive import extents_of
from boardyard_lab.virtual.lookup import machine_of
from boardyard_lab.virtual.virt_machine import VirtMachine

routes = web.RouteTableDef()


@routes.post("/boards/{name}/search")
async def _search(request: web.Request) -> web.Response:
    machine, sought = _virt(request), await request.read()
    if len(sought) not in SOUGHT_BYTES or not (sought[0] and sought[-1]):
        raise BadRequestError("Send 8 to 512 bytes to look for, with no zero at either end.")
    async with machine.access_log.visit(request.transport) as note:
        counts = [await asyncio.to_thread(_count, path, sought) for path in machine.dumps()]
        note("search")
    return web.json_response(asdict(Sightings(*counts)))


@routes.post("/boards/{name}/instructions")
async def _count_instructions(request: web.Request) -> web.Response:
    return web.json_response(_virt(request).take_instruction_count())


def _virt(request: web.Request) -> VirtMachine:
    if not isinstance(machine := machine_of(request), VirtMachine) or not machine.is_on:
        raise BadRequestError(f"{machine.name} is no virt board that is on.")
    return machine


def _count(path: Path, sought: bytes) -> int:
    """Holes are passed over, or reading them would take the host's memory."""
    count = 0
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ) as whole:
        for start, size in extents_of(path):
            at = start - 1
            while (at := whole.find(sought, at + 1, start + size)) >= 0:
                count += 1
    return count
