# SPDX-License-Identifier: Apache-2.0
"""A model's side of the bridge: answer each request, and wake the device when it is due."""

import select
import socket
import time

from boardyard_lab.virtual.bridge.bus import Bus
from boardyard_lab.virtual.bridge.device import Device
from boardyard_lab.virtual.bridge.memory import BusError
from boardyard_lab.virtual.bridge.protocol import REPLY, REQUEST, Operation

_DONE = REPLY.pack(False, 0)
_BUS_ERROR = REPLY.pack(True, 0)
# Linux lets a select run over by a thousandth of its timeout, whatever the timer slack.
_LONGEST_WAIT_NS = 50_000_000


def serve(device: Device, bus: Bus, requests: socket.socket) -> None:
    """Until the other end hangs up."""
    while True:
        if (due_ns := device.due_ns) is not None:
            wait_ns = min(max(due_ns - time.monotonic_ns(), 0), _LONGEST_WAIT_NS)
            asked, _, _ = select.select([requests], [], [], wait_ns / 1e9)
            # Before the request, so that no access finds the device behind the clock.
            if time.monotonic_ns() >= due_ns:
                device.wake()
            if not asked:
                continue
        if not (request := requests.recv(REQUEST.size)):
            return
        requests.send(_answer(device, bus, request))


def _answer(device: Device, bus: Bus, request: bytes) -> bytes:
    operation, size, bus.secure_access, offset, value = REQUEST.unpack(request)
    try:
        match operation:
            case Operation.READ:
                return REPLY.pack(False, int(device.read(offset, size)) & ((1 << 8 * size) - 1))
            case Operation.WRITE:
                device.write(offset, size, value)
            case Operation.CLAIM:
                bus.claimed = bool(value)
                device.claim_changed()
            case Operation.RESET:
                device.reset()
    except BusError:
        return _BUS_ERROR
    return _DONE
