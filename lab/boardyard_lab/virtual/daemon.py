# SPDX-License-Identifier: Apache-2.0
"""The virtual-board daemon's life: listen, wait for a signal, switch everything off."""

import asyncio
import signal
import socket
from collections.abc import Sequence
from contextlib import AsyncExitStack, ExitStack
from functools import partial
from ipaddress import ip_address
from pathlib import Path

from aiohttp import web

from boardyard_lab.errors import LabError
from boardyard_lab.inventory import Inventory
from boardyard_lab.virtual.bridge import Device
from boardyard_lab.virtual.bridge.layout import check_devices
from boardyard_lab.virtual.devices import DEVICES
from boardyard_lab.virtual.emulator import prepare
from boardyard_lab.virtual.hetero_machine import HeteroMachine
from boardyard_lab.virtual.machine import Machine
from boardyard_lab.virtual.pi.machine import PiMachine
from boardyard_lab.virtual.relay import relay
from boardyard_lab.virtual.routes import create_app
from boardyard_lab.virtual.virt_machine import VirtMachine
from boardyard_lab.virtual.wiring import wire


def run_daemon(
    inventory: Inventory,
    state_dir: Path,
    bind: str,
    ports: Sequence[int],
    devices: tuple[type[Device], ...] = DEVICES,
) -> None:
    check_devices(devices)
    wirings = wire(inventory, ports)
    emulator = prepare(devices=devices)
    with ExitStack() as stack:
        # QEMU listens on the runners' ports. Holding them keeps them its own while it is off.
        sockets = {port: stack.enter_context(_reserve(bind, port)) for port in ports}
        runners = {wiring.runner_port: sockets[wiring.runner_port] for wiring in wirings}
        relays = {}
        host, port = sockets[ports[0]].getsockname()
        own = ("127.0.0.1" if ip_address(host).is_unspecified else host, port)
        if not ip_address(host).is_loopback:
            runners = {port: stack.enter_context(_reserve("127.0.0.1", 0)) for port in runners}
            relays = {sockets[port]: inner.getsockname() for port, inner in runners.items()}
        try:
            consoles: dict[Machine, socket.socket] = {}
            for wiring in wirings:
                address = runners[wiring.runner_port].getsockname()
                machine: Machine
                if wiring.description.is_virtual_pi:
                    machine = PiMachine(wiring, state_dir, address)
                elif wiring.description.is_virtual_hetero:
                    machine = HeteroMachine(wiring, state_dir, address)
                else:
                    machine = VirtMachine(
                        wiring, emulator, state_dir, address, devices=devices, daemon_address=own
                    )
                consoles[machine] = sockets[wiring.serial_port]
        except OSError as error:
            raise LabError(f"Cannot keep virtual boards in {state_dir}: {error}.") from error
        asyncio.run(_serve(consoles, relays, sockets[ports[0]]))


async def _serve(
    consoles: dict[Machine, socket.socket],
    relays: dict[socket.socket, tuple[str, int]],
    http: socket.socket,
) -> None:
    stopping = asyncio.Event()
    for signum in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(signum, stopping.set)
    async with AsyncExitStack() as stack:
        for machine, listener in consoles.items():
            server = await asyncio.start_server(machine.serial_port.serve_client, sock=listener)
            stack.push_async_callback(machine.serial_port.disconnect_all)
            stack.callback(server.close)
            stack.push_async_callback(machine.switch_off, "the daemon stopped")
        for listener, target in relays.items():
            server = await asyncio.start_server(partial(relay, target), sock=listener)
            stack.callback(server.close)
        runner = web.AppRunner(create_app(consoles), access_log=None, shutdown_timeout=0.1)
        await runner.setup()
        stack.push_async_callback(runner.cleanup)
        await web.SockSite(runner, http).start()
        await stopping.wait()


def _reserve(host: str, port: int) -> socket.socket:
    # Naming the protocol is what makes asyncio turn off Nagle's delay for the connections.
    reserved = socket.socket(socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP)
    reserved.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        reserved.bind((host, port))
    except OSError as error:
        reserved.close()
        raise LabError(
            f"Cannot listen on {host}:{port}: {error.strerror}. "
            "Choose a free port on an IPv4 address of this host."
        ) from error
    return reserved
