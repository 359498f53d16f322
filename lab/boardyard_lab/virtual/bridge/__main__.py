# SPDX-License-Identifier: Apache-2.0
"""`python -m boardyard_lab.virtual.bridge MODULE CLASS` is the process of one model."""

import ctypes
import gc
import os
import socket
import sys
import threading
from importlib import import_module

from boardyard_lab.virtual.bridge.bus import Bus
from boardyard_lab.virtual.bridge.protocol import Surroundings
from boardyard_lab.virtual.bridge.server import serve

_PR_SET_TIMERSLACK = 29
_TIMER_SLACK_NS = 1000
# How long a model's other threads may keep the interpreter from a guest's access.
_SWITCH_INTERVAL_S = 0.0002


def main(module: str, name: str) -> None:
    ctypes.CDLL(None).prctl(_PR_SET_TIMERSLACK, ctypes.c_ulong(_TIMER_SLACK_NS))
    sys.setswitchinterval(_SWITCH_INTERVAL_S)
    threading.excepthook = _die_with_thread
    requests, line = _inherited("BRIDGE_REQUESTS_FD"), _inherited("BRIDGE_INTERRUPT_FD")
    surroundings = Surroundings.from_environment(os.environ)
    bus = Bus(**surroundings._asdict(), on_interrupt=lambda level: line.send(bytes([level])))
    device = getattr(import_module(module), name)(bus)
    gc.freeze()  # or a full collection would hold up an access for milliseconds
    serve(device, bus, requests)


def _inherited(variable: str) -> socket.socket:
    # A copy has a low number, which `select` needs.
    return socket.socket(fileno=os.dup(int(os.environ[variable])))


def _die_with_thread(failure: threading.ExceptHookArgs) -> None:
    threading.__excepthook__(failure)
    os._exit(1)


if __name__ == "__main__":
    # Neither way out waits for the model's own threads.
    try:
        main(*sys.argv[1:])
    except Exception:
        sys.excepthook(*sys.exc_info())
        os._exit(1)
    os._exit(0)
