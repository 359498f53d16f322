# SPDX-License-Identifier: Apache-2.0
"""The daemon's HTTP interface: a switch for labgrid's `rest` model, firmware, devices, meters."""

import asyncio
import hashlib
import re
from collections.abc import Iterable
from contextlib import suppress

from aiohttp import web
from aiohttp.typedefs import Handler

from boardyard_lab.errors import BadRequestError, LabError
from boardyard_lab.images.parts import LIMITS, MIB
from boardyard_lab.virtual.direct.routes import routes as direct_routes
from boardyard_lab.virtual.lookup import MACHINES, machine_of
from boardyard_lab.virtual.machine import Machine, PowerIsOnError
from boardyard_lab.virtual.probing import routes as probing_routes

_routes = web.RouteTableDef()


def create_app(machines: Iterable[Machine]) -> web.Application:
    app = web.Application(middlewares=[_refuse_web_pages, _say_what_failed], client_max_size=1024)
    app[MACHINES] = {machine.name: machine for machine in machines}
    app.add_routes([*_routes, *direct_routes, *probing_routes])
    return app


@web.middleware
async def _refuse_web_pages(request: web.Request, handler: Handler) -> web.StreamResponse:
    # Browsers add an Origin to every PUT, even after DNS rebinding. labgrid never does.
    if "Origin" in request.headers:
        raise web.HTTPForbidden(text="Web pages may not use virtual boards directly.")
    return await handler(request)


@web.middleware
async def _say_what_failed(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except BadRequestError as error:
        raise web.HTTPBadRequest(text=str(error)) from error
    except PowerIsOnError as error:
        raise web.HTTPConflict(text=str(error)) from error
    except (LabError, OSError) as error:
        raise web.HTTPInternalServerError(text=str(error)) from error


@_routes.get("/health")
async def _health(request: web.Request) -> web.Response:
    machines = request.app[MACHINES].values()
    return web.json_response({"boards": {each.name: {"on": each.is_on} for each in machines}})


@_routes.get("/boards/{name}/power")
async def _get_power(request: web.Request) -> web.Response:
    return web.Response(text="1" if machine_of(request).is_on else "0")


@_routes.put("/boards/{name}/power")
async def _set_power(request: web.Request) -> web.Response:
    machine = machine_of(request)
    wanted = (await request.read()).strip()
    if wanted not in (b"0", b"1"):
        raise web.HTTPBadRequest(text="Send 1 for on or 0 for off.")
    async with machine.access_log.visit(request.transport) as note:
        note("on" if wanted == b"1" else "off")
        await (machine.switch_on() if wanted == b"1" else machine.switch_off())
    return web.Response()


@_routes.get("/boards/{name}/power/cause")
async def _get_cause(request: web.Request) -> web.Response:
    return web.Response(text=machine_of(request).cause)


@_routes.get("/boards/{name}/firmware")
async def _get_firmware(request: web.Request) -> web.Response:
    return web.json_response(
        {"sha256": await asyncio.to_thread(machine_of(request).chip.read_back)}
    )


@_routes.put("/boards/{name}/firmware")
async def _put_firmware(request: web.Request) -> web.Response:
    machine, limit = machine_of(request), LIMITS["firmware"]
    if not 0 < (request.content_length or 0) <= limit:
        raise web.HTTPBadRequest(text=f"Send 1 byte to {limit // MIB} MiB, with its length.")
    return await _write_firmware(request, machine, await request.content.read())


@_routes.delete("/boards/{name}/firmware")
async def _delete_firmware(request: web.Request) -> web.Response:
    return await _write_firmware(request, machine_of(request), None)


async def _write_firmware(
    request: web.Request, machine: Machine, firmware: bytes | None
) -> web.Response:
    sha256 = hashlib.sha256(firmware).hexdigest() if firmware else None
    async with machine.access_log.visit(request.transport, sha256=sha256) as note:
        await machine.write_firmware(firmware)
        note("firmware")
    return web.json_response({"sha256": sha256})


@_routes.get("/boards/{name}/devices/{device}")
async def _ask_device(request: web.Request) -> web.Response:
    device = request.match_info["device"]
    return web.json_response(await machine_of(request).order_device(device, b""))


@_routes.post("/boards/{name}/devices/{device}")
async def _order_device(request: web.Request) -> web.Response:
    machine, device = machine_of(request), request.match_info["device"]
    if not re.fullmatch(b"[ -~]{1,200}", line := (await request.read()).strip()):
        raise BadRequestError("Send an order: one line of up to 200 ASCII characters.")
    async with machine.access_log.visit(
        request.transport, device=device, order=line.decode()
    ) as note:
        answer = await machine.order_device(device, line)
        note("order")
    return web.json_response(answer)


@_routes.get("/boards/{name}/meter")
async def _describe_meter(request: web.Request) -> web.Response:
    return web.json_response(machine_of(request).meter.describe())


@_routes.get("/boards/{name}/meter/samples")
async def _stream_samples(request: web.Request) -> web.StreamResponse:
    response = web.StreamResponse()
    with machine_of(request).meter.subscribe() as blocks, suppress(ConnectionError):
        await response.prepare(request)
        while True:
            await response.write(await blocks.get())
    return response
