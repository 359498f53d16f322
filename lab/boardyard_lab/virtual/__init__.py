# SPDX-License-Identifier: Apache-2.0
"""Virtual boards: QEMU behind a daemon that offers a power switch, a serial port and a meter."""

from collections.abc import Sequence
from pathlib import Path

from boardyard_lab.inventory import Inventory
from boardyard_lab.virtual.emulator import prepare
from boardyard_lab.virtual.wiring import exporter_config, ports_needed

__all__ = ["exporter_config", "ports_needed", "prepare", "serve"]


def serve(
    inventory: Inventory, *, state_dir: Path, bind: str = "127.0.0.1", ports: Sequence[int]
) -> None:
    """Run the daemon in the main thread until SIGTERM or SIGINT. `ports[0]` is its HTTP port."""
    # Only the daemon's own process should pay for importing aiohttp and NumPy.
    from boardyard_lab.virtual.daemon import run_daemon

    run_daemon(inventory, state_dir, bind, ports)
