# SPDX-License-Identifier: Apache-2.0
"""A real lab on loopback: labgrid's coordinator and exporter, and the virtual-board daemon."""

import json
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager, suppress

from boardyard.supervision.ports import claim_ports
from boardyard_lab import virtual
from boardyard_lab.board import open_boards
from boardyard_lab.errors import LabError
from boardyard_lab.inventory import load_inventory
from boardyard_lab.places import Coordinator

INVENTORY = """
boards:
  - {name: one, kind: virt, virtual: {}, meter: {type: virtual}, tags: {rack: left}}
  - {name: tiny, kind: virt, virtual: {cores: 1, memory_mib: 256, disk_mib: 4},
     flashing: {chunk_mib: 1}}
"""
DAEMON = """
import sys, pathlib
from boardyard_lab import inventory, virtual
boards = inventory.load_inventory(pathlib.Path("inventory.yaml"))
virtual.serve(boards, state_dir=pathlib.Path("state, too"), ports=[*map(int, sys.argv[1:])])
"""


def wait_until(condition, seconds=60):
    give_up = time.monotonic() + seconds
    while time.monotonic() < give_up:
        with suppress(OSError, LabError):
            if result := condition():
                return result
        time.sleep(0.05)
    raise AssertionError(f"Still not true after {seconds} s: {condition()!r}")


class Lab:
    """Its parts start when asked to, and all end with `close`."""

    def __init__(self, folder, inventory=INVENTORY):
        self.folder = folder
        self.state_dir = folder / "state, too"
        (folder / "inventory.yaml").write_text(inventory)
        self.inventory = load_inventory(folder / "inventory.yaml")
        self.boards = {board.name: board for board in self.inventory.boards}
        self.ports = [claim_ports() for _ in range(virtual.ports_needed(self.inventory))]
        self.address = f"127.0.0.1:{claim_ports()}"
        self.places = Coordinator(self.address)
        self.processes = {}
        config = virtual.exporter_config(self.inventory, host="127.0.0.1", ports=self.ports)
        (folder / "exporter.yaml").write_text(config)

    def start_daemon(self):
        virtual.prepare()
        self._start("daemon", "-c", DAEMON, *map(str, self.ports))
        wait_until(lambda: self.http("GET", "/health"))

    def start_coordinator(self):
        self._start("coordinator", "-m", "labgrid.remote.coordinator", "-l", self.address)
        wait_until(lambda: self.places.status() is not None)

    def start_exporter(self):
        names = ["-n", "bench", "--hostname", "127.0.0.1"]
        self._start(
            "exporter", "-m", "labgrid.remote.exporter", "-c", self.address, *names, "exporter.yaml"
        )
        for board in self.inventory.boards:
            self.places.ensure_place(board, "bench")
        wait_until(lambda: all(len(self.places.resources(name)) >= 3 for name in self.boards))

    def kill(self, part):
        process = self.processes.pop(part)
        process.kill()
        process.wait()

    def close(self):
        self.places.close()
        for part in list(self.processes):
            self.kill(part)

    def open(self, *names, holder="boardyard/attempt-1"):
        descriptions = [self.boards[name] for name in names]
        return open_boards(
            descriptions, coordinator=self.address, holder=holder, state_dir=self.state_dir
        )

    def http(self, method, path, body=None, headers=()):
        url = f"http://127.0.0.1:{self.ports[0]}{path}"
        request = urllib.request.Request(url, body, dict(headers), method=method)
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(request, timeout=30) as response:
            return response.read().decode()

    def is_on(self, board):
        return self.http("GET", f"/boards/{board}/power") == "1"

    @contextmanager
    def powered(self, board):
        self.http("PUT", f"/boards/{board}/power", b"1")
        try:
            yield
        finally:
            self.http("PUT", f"/boards/{board}/power", b"0")

    def power_log(self, board):
        entries = map(json.loads, (self.state_dir / "power.jsonl").read_text().splitlines())
        return [entry for entry in entries if entry["board"] == board]

    def qemu_pid(self, board):
        return self.power_log(board)[-1]["pid"]

    def disk(self, board):
        return self.state_dir / "boards" / board / "disk.img"

    def _start(self, part, *arguments):
        with (self.folder / f"{part}.log").open("ab") as log:
            self.processes[part] = subprocess.Popen(
                [sys.executable, *arguments], cwd=self.folder, stdout=log, stderr=log
            )
