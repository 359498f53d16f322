# SPDX-License-Identifier: Apache-2.0
"""Configures the stock servers that a lab uses, and turns this process into one of them."""

import json
import os
import sys
from pathlib import Path
from typing import NoReturn

from boardyard.supervision.ports import LOOPBACK
from boardyard.supervision.record import write_private
from boardyard.terminal import say
from boardyard_lab.debian import SERVERS, provide


def become_redis(folder: Path, bind: str, port: int, password: str) -> NoReturn:
    _enter(folder)
    settings = [f"bind {bind}", f"port {port}", f"requirepass {json.dumps(password)}"]
    settings += ["appendonly yes", 'save ""', "auto-aof-rewrite-min-size 4mb"]
    write_private(folder / "redis.conf", "\n".join([*settings, ""]))
    _become(provide(SERVERS, say).program("redis-server"), "./redis.conf")


def become_influxdb(folder: Path, bind: str, port: int) -> NoReturn:
    _enter(folder)
    # Debian's build and upstream's spell the switch for usage reports differently.
    (folder / "influxdb.conf").write_text(f"""\
reporting-enabled = false
reporting-disabled = true
bind-address = "{LOOPBACK}:{port + 1}"
[meta]
dir = "meta"
[data]
dir = "data"
wal-dir = "wal"
query-log-enabled = false
max-series-per-database = 0
max-values-per-tag = 0
[monitor]
store-enabled = false
[subscriber]
enabled = false
[continuous_queries]
enabled = false
[logging]
level = "warn"
[http]
bind-address = "{bind}:{port}"
log-enabled = false
pprof-enabled = false
""")
    _become(provide(SERVERS, say).program("influxd"), "run", "-config", "influxdb.conf")


def become_coordinator(folder: Path, bind: str, port: int) -> NoReturn:
    _enter(folder)
    _become(sys.executable, "-m", "labgrid.remote.coordinator", "--listen", f"{bind}:{port}")


def become_exporter(folder: Path, config: str, name: str, coordinator: str, host: str) -> NoReturn:
    _enter(folder)
    (folder / "exporter.yaml").write_text(config)
    options = ["--coordinator", coordinator, "--name", name, "--hostname", host]
    _become(sys.executable, "-m", "labgrid.remote.exporter", *options, "exporter.yaml")


def _enter(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    os.chdir(folder)


def _become(program: Path | str, *arguments: str) -> NoReturn:
    os.execv(program, [str(program), *arguments])
