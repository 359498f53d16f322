# SPDX-License-Identifier: Apache-2.0
"""The parts of a lab on one machine, and the ports and secrets that join them."""

import os
import secrets
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from boardyard.supervision.ports import LOOPBACK, claim_ports
from boardyard.supervision.record import LabRecord
from boardyard.supervision.supervisor import Part
from boardyard_lab.builds import cache_dir
from boardyard_lab.errors import LabError
from boardyard_lab.inventory import Inventory
from boardyard_lab.virtual import ports_needed

CONSOLE_PORT = 8470
COORDINATOR_PORT = 20408  # labgrid's own default, so labgrid-client needs no address
HOST_NAME = "local"


@dataclass(frozen=True)
class LabPlan:
    parts: list[Part]
    environment: dict[str, str]
    record: LabRecord
    host_parts: Callable[[Inventory], list[Part]]
    """Those that read the inventory, for another one."""


def plan_lab(
    home: Path, inventory: Inventory, *, private: bool, port: int | None = None
) -> LabPlan:
    """A private lab leaves the well-known ports to others."""
    api = claim_ports([] if private else [port, CONSOLE_PORT])
    if port and api != port:
        raise LabError(f"Another program has taken port {port}. Choose a different one.")
    coordinator = claim_ports([] if private else [COORDINATOR_PORT])
    redis = claim_ports()
    influx = claim_ports(count=2)
    redis_password = secrets.token_hex(24)
    environment = _environment(home, api) | {
        "BOARDYARD_HOST": HOST_NAME,
        "BOARDYARD_COORDINATOR": f"{LOOPBACK}:{coordinator}",
        "BOARDYARD_REDIS_PASSWORD": redis_password,
        "BOARDYARD_BROKER_URL": f"redis://:{redis_password}@{LOOPBACK}:{redis}",
        "BOARDYARD_INFLUX_URL": f"http://{LOOPBACK}:{influx}",
    }
    parts = [
        _part("api", port=api, stop_order=1),
        _part("redis", port=redis, stop_order=2),
        _part("influxdb", port=influx, stop_order=2),
        _part("coordinator", port=coordinator, stop_order=2),
    ]

    def host_parts(inventory: Inventory) -> list[Part]:
        boards = claim_ports(count=ports_needed(inventory))
        return [
            _part("boards", port=boards, stop_order=1),
            _part("exporter", boards_port=boards, needs_port=coordinator, stop_order=1),
            _part("agent", stop_order=1),
            # It stops first, while its attempts can still power their boards off and say so.
            _part("worker", needs_port=redis, stop_order=0),
        ]

    record = _record(environment, private=private)
    return LabPlan([*parts, *host_parts(inventory)], environment, record, host_parts)


def _part(name: str, *, needs_port: int | None = None, stop_order: int = 0, **options: int) -> Part:
    flags = [f"--{option.replace('_', '-')}={value}" for option, value in options.items()]
    command = [sys.executable, "-m", "boardyard", "serve", name, *flags]
    return Part(name, command, needs_port, stop_order)


def _environment(home: Path, api_port: int) -> dict[str, str]:
    direct = ",".join(filter(None, [LOOPBACK, os.environ.get("no_proxy")]))
    # The parts run in another folder than the one in which this was typed.
    paths = {name: os.environ.get(name) for name in ("BOARDYARD_DATASETS", "BOARDYARD_INVENTORY")}
    return {
        **os.environ,
        **{name: str(Path(path).expanduser().absolute()) for name, path in paths.items() if path},
        "no_proxy": direct,
        "PYTHONUNBUFFERED": "1",
        "BOARDYARD_HOME": str(home),
        "BOARDYARD_CACHE": str(cache_dir()),
        "BOARDYARD_URL": f"http://{LOOPBACK}:{api_port}",
        "BOARDYARD_ADMIN_TOKEN": secrets.token_urlsafe(32),
        "BOARDYARD_WORKER_TOKEN": secrets.token_urlsafe(32),
    }


def _record(environment: dict[str, str], *, private: bool) -> LabRecord:
    return LabRecord(
        url=environment["BOARDYARD_URL"],
        token=environment["BOARDYARD_ADMIN_TOKEN"],
        coordinator=environment.get("BOARDYARD_COORDINATOR"),
        influx_url=environment.get("BOARDYARD_INFLUX_URL"),
        private=private,
        pids={},
    )
