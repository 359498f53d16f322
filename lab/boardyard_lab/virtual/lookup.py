# SPDX-License-Identifier: Apache-2.0
"""Which board a request to the daemon is about."""

from aiohttp import web

from boardyard_lab.virtual.machine import Machine

MACHINES = web.AppKey("machines", dict[str, Machine])


def machine_of(request: web.Request) -> Machine:
    name = request.match_info["name"]
    if name not in request.app[MACHINES]:
        raise web.HTTPNotFound(text=f"No virtual board is named {name}.")
    return request.app[MACHINES][name]
