# SPDX-License-Identifier: Apache-2.0
"""Which port and folder belongs to which virtual board, and how an exporter is told."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from boardyard_lab.inventory import BoardDescription, Inventory, VirtualHardware
from boardyard_lab.meters.settings import VirtualMeterSettings


@dataclass(frozen=True)
class Wiring:
    description: BoardDescription
    hardware: VirtualHardware
    serial_port: int
    runner_port: int
    """Forwarded to the port of the same number on the board."""


def ports_needed(inventory: Inventory) -> int:
    return 1 + 2 * sum(board.virtual is not None for board in inventory.boards)


def wire(inventory: Inventory, ports: Sequence[int]) -> list[Wiring]:
    if len(ports) != ports_needed(inventory):
        raise ValueError(f"these boards need {ports_needed(inventory)} ports, not {len(ports)}")
    free = iter(ports[1:])
    return [
        Wiring(board, board.virtual, next(free), next(free))
        for board in inventory.boards
        if board.virtual
    ]


def board_dir(state_dir: Path, board: str) -> Path:
    return state_dir.absolute() / "boards" / board


def tftp_dir(state_dir: Path, board: str) -> Path:
    return board_dir(state_dir, board) / "tftp"


def exporter_config(inventory: Inventory, *, host: str, ports: Sequence[int]) -> str:
    """The file for a stock `labgrid-exporter`: one group a board, named after it."""
    groups = {
        wiring.description.name: _resources(wiring, host, http_port=ports[0])
        for wiring in wire(inventory, ports)
    }
    return json.dumps(groups, indent=2) + "\n"  # JSON is YAML


def _resources(wiring: Wiring, host: str, http_port: int) -> dict[str, dict[str, object]]:
    def service(port: int) -> dict[str, object]:
        return {"cls": "NetworkService", "address": host, "port": port, "username": ""}

    modelled = isinstance(wiring.description.meter, VirtualMeterSettings)
    switch = f"http://{host}:{http_port}/boards/{wiring.description.name}/power"
    return {
        "NetworkPowerPort": {"model": "rest", "host": switch, "index": 0},
        "NetworkSerialPort": {"host": host, "port": wiring.serial_port, "protocol": "rfc2217"},
        "runner": service(wiring.runner_port),
        **({"meter": service(http_port)} if modelled else {}),
    }
