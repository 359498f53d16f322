# SPDX-License-Identifier: Apache-2.0
"""The daemon's HTTP interface: a switch for labgrid's `rest` power model, firmware and meters."""

import asyncio
import hashlib
from collections.abc import Iterable
from contextlib import suppress

from aiohttp import web
from aiohttp.typedefs import Handler

from boardyard_lab.errors import LabError
from boardyard_lab.images.parts import LIMITS, MIB
from boardyard_lab.virtual.machine import Machine, PowerIsOnError

_MACHINES = web.AppKey("machines", dict[str, Machine])
_routes = web.RouteTableDef()


def create_app(machines: Iterable[Machine]) -> web.Application:
    app = web.Application(middlewares=[_refuse_web_pages], client_max_size=1024)
    app[_MACHINES] = {machine.name: machine for machine in machines}
    app.add_routes(_routes)
    return app


@web.middleware
async def _refuse_web_pages(request: web.Request, handler: Handler) -> web.StreamResponse:
    # Browsers add an Origin to every PUT, even after DNS rebinding. labgrid never does.
    if "Origin" in request.headers:
        raise web.HTTPForbidden(text="Web pages may not use virtual boards directly.")
    return await handler(request)


def _machine(request: web.Request) -> Machine:
    name = request.match_info["name"]
    if name not in request.app[_MACHINES]:
        raise web.HTTPNotFound(text=f"No virtual board is named {name}.")
    return request.app[_MACHINES][name]


@_routes.get("/health")
async def _health(request: web.Request) -> web.Response:
    machines = request.app[_MACHINES].values()
    return web.json_response({"boards": {each.name: {"on": each.is_on} for each in machines}})


@_routes.get("/boards/{name}/power")
async def _get_power(request: web.Request) -> web.Response:
    return web.Response(text="1" if _machine(request).is_on else "0")


@_routes.put("/boards/{name}/power")
async def _set_power(request: web.Request) -> web.Response:
    machine = _machine(request)
    wanted = (await request.read()).strip()
    if wanted not in (b"0", b"1"):
        raise web.HTTPBadRequest(text="Send 1 for on or 0 for off.")
    async with machine.access_log.visit(request.transport) as note:
        note("on" if wanted == b"1" else "off")
        try:
            await (machine.switch_on() if wanted == b"1" else machine.switch_off())
        except LabError as error:
            raise web.HTTPInternalServerError(text=str(error)) from error
    return web.Response()


@_routes.get("/boards/{name}/power/cause")
async def _get_cause(request: web.Request) -> web.Response:
    return web.Response(text=_machine(request).cause)


@_routes.get("/boards/{name}/firmware")
async def _get_firmware(request: web.Request) -> web.Response:
    return web.json_response({"sha256": await asyncio.to_thread(_machine(request).chip.read_back)})


@_routes.put("/boards/{name}/firmware")
async def _put_firmware(request: web.Request) -> web.Response:
    machine, limit = _machine(request), LIMITS["firmware"]
    if not 0 < (request.content_length or 0) <= limit:
        raise web.HTTPBadRequest(text=f"Send 1 byte to {limit // MIB} MiB, with its length.")
    return await _write_firmware(request, machine, await request.content.read())


@_routes.delete("/boards/{name}/firmware")
async def _delete_firmware(request: web.Request) -> web.Response:
    return await _write_firmware(request, _machine(request), None)


async def _write_firmware(
    request: web.Request, machine: Machine, firmware: bytes | None
) -> web.Response:
    sha256 = hashlib.sha256(firmware).hexdigest() if firmware else None
    async with machine.access_log.visit(request.transport, sha256=sha256) as note:
        try:
            await machine.write_firmware(firmware)
        except PowerIsOnError as error:
            raise web.HTTPConflict(text=str(error)) from error
        except LabError as error:
            raise web.HTTPInternalServerError(text=str(error)) from error
        note("firmware")
    return web.json_response({"sha256": sha256})


@_routes.get("/boards/{name}/meter")
async def _describe_meter(request: web.Request) -> web.Response:
    return web.json_response(_machine(request).meter.describe())


@_routes.get("/boards/{name}/meter/samples")
async def _stream_samples(request: web.Request) -> web.StreamResponse:
    response = web.StreamResponse()
    with _machine(request).meter.subscribe() as blocks, suppress(ConnectionError):
        await response.prepare(request)
        while True:
            await response.write(await blocks.get())
    return response
