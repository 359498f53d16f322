# SPDX-License-Identifier: Apache-2.0
"""The daemon's HTTP interface to the disks of these boards, and to a Pi's registers."""

import asyncio
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from aiohttp import web

from boardyard_lab.errors import BadRequestError
from boardyard_lab.media import MAX_PIECE_BYTES, MEDIA
from boardyard_lab.virtual.access_log import Event
from boardyard_lab.virtual.direct.drive import Drive
from boardyard_lab.virtual.direct.machine import DirectMachine
from boardyard_lab.virtual.lookup import machine_of
from boardyard_lab.virtual.pi.machine import PiMachine

routes = web.RouteTableDef()

_DISK = "/boards/{name}/disks/{disk}"
_MOST = (1 << 63) - 1


@routes.get(_DISK)
async def _describe(request: web.Request) -> web.Response:
    size, disk = _drive(request).size, request.match_info["disk"]
    present = disk not in MEDIA or await _direct(request).is_present(disk)
    return web.json_response({"size": size, "present": present})


@routes.get(_DISK + "/extents")
async def _list_extents(request: web.Request) -> web.Response:
    drive = _drive(request)
    return web.json_response(await asyncio.to_thread(lambda: list(drive.extents())))


@routes.get(_DISK + "/data")
async def _read(request: web.Request) -> web.Response:
    offset, size = _number(request, "offset"), _number(request, "size", most=MAX_PIECE_BYTES)
    return web.Response(body=await asyncio.to_thread(_drive(request).read, offset, size))


@routes.put(_DISK + "/data")
async def _write(request: web.Request) -> web.Response:
    drive, offset = _writable(request), _number(request, "offset")
    if not 0 < (request.content_length or 0) <= MAX_PIECE_BYTES:
        raise BadRequestError(f"Send 1 byte to {MAX_PIECE_BYTES >> 20} MiB, with its length.")
    data = await request.content.read()
    async with _logged(request, "write", offset=offset, size=len(data)):
        await asyncio.to_thread(drive.write, offset, data)
    return web.Response()


@routes.delete(_DISK + "/data")
async def _erase(request: web.Request) -> web.Response:
    async with _logged(request, "erase"):
        await asyncio.to_thread(_writable(request).erase)
    return web.Response()


@routes.post(_DISK + "/pull")
async def _pull(request: web.Request) -> web.Response:
    after_bytes = _number(request, "after_bytes")
    async with _logged(request, "pull", after_bytes=after_bytes):
        await _direct(request).pull(_medium(request), after_bytes)
    return web.Response()


@routes.post(_DISK + "/insert")
async def _insert(request: web.Request) -> web.Response:
    async with _logged(request, "insert"):
        await _direct(request).insert(_medium(request))
    return web.Response()


@routes.post("/boards/{name}/tamperings")
async def _start_tampering(request: web.Request) -> web.Response:
    address, skip = _number(request, "address"), _number(request, "skip")
    flip = _number(request, "flip", least=1, most=0xFFFF_FFFF)
    if address % 4:
        raise BadRequestError(f"No 32-bit register is at {address:#x}. Give a multiple of 4.")
    async with _logged(request, "tamper", register=address, flip=flip, skip=skip):
        number = await _pi(request).start_tampering(address, flip, skip)
    return web.json_response({"number": number})


@routes.delete(r"/boards/{name}/tamperings/{number:[0-9]{1,18}}")
async def _stop_tampering(request: web.Request) -> web.Response:
    async with _logged(request, "untamper"):
        fired = await _pi(request).stop_tampering(int(request.match_info["number"]))
    return web.json_response({"fired": fired})


def _direct(request: web.Request) -> DirectMachine:
    if not isinstance(machine := machine_of(request), DirectMachine):
        raise BadRequestError(
            f"{machine.name} is not an rpi3 or a hetero board, so this is out of reach."
        )
    return machine


def _pi(request: web.Request) -> PiMachine:
    if not isinstance(machine := machine_of(request), PiMachine):
        raise BadRequestError(f"{machine.name} is not an rpi3, so this is out of reach.")
    return machine


def _drive(request: web.Request) -> Drive:
    drives, name = _direct(request).drives, request.match_info["disk"]
    if name not in drives:
        raise BadRequestError(f"There is no disk '{name}', only {', '.join(drives)}.")
    return drives[name]


def _writable(request: web.Request) -> Drive:
    drive, machine = _drive(request), _direct(request)
    if machine.is_on and request.match_info["disk"] not in MEDIA:
        raise web.HTTPConflict(text=f"{machine.name} is on. Switch it off to write its disk.")
    return drive


def _medium(request: web.Request) -> str:
    if (name := request.match_info["disk"]) not in MEDIA:
        raise BadRequestError(f"'{name}' cannot be pulled or inserted, only {' and '.join(MEDIA)}.")
    return name


def _number(request: web.Request, name: str, least: int = 0, most: int = _MOST) -> int:
    text = request.query.get(name, "0")
    if not (re.fullmatch("[0-9]{1,19}", text) and least <= int(text) <= most):
        raise BadRequestError(f"Give '{name}' as a whole number from {least} to {most}.")
    return int(text)


@asynccontextmanager
async def _logged(request: web.Request, event: Event, **details: object) -> AsyncIterator[None]:
    if disk := request.match_info.get("disk"):
        details = {"disk": disk, **details}
    async with _direct(request).access_log.visit(request.transport, **details) as note:
        yield
        note(event)
