# SPDX-License-Identifier: Apache-2.0
"""Virtual boards: QEMU behind a daemon that offers a power switch, a serial port and a meter.

Device models import this package at every power-on, so it loads nothing until it is asked to.
"""

from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from boardyard_lab.inventory import Inventory
    from boardyard_lab.virtual.emulator import prepare
    from boardyard_lab.virtual.wiring import exporter_config, ports_needed
else:
    _HOMES = {"prepare": "emulator", "exporter_config": "wiring", "ports_needed": "wiring"}

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


__all__ = ["exporter_config", "ports_needed", "prepare", "serve"]


def serve(
    inventory: "Inventory", *, state_dir: Path, bind: str = "127.0.0.1", ports: Sequence[int]
) -> None:
    """Run the daemon in the main thread until SIGTERM or SIGINT. `ports[0]` is its HTTP port."""
    from boardyard_lab.virtual.daemon import run_daemon

    run_daemon(inventory, state_dir, bind, ports)
