# SPDX-License-Identifier: Apache-2.0
"""Real servers, and lab hosts that report boards which are not there."""

import os
import secrets
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from pathlib import Path

import httpx
from websockets.sync.client import connect

from boardyard.supervision.ports import LOOPBACK, claim_ports, is_listening
from boardyard_backend.settings import Settings
from boardyard_schemas.agent_link import BoardReport, HostReport
from boardyard_schemas.base import Origin
from boardyard_workers.experiments.shell import Shell

HOSTS = [f"host-{number}" for number in range(4)]
BOARDS = {host: [f"{host}-board-{number}" for number in range(50)] for host in HOSTS}


class Servers:
    def __init__(self, home: Path) -> None:
        password = secrets.token_hex()
        self._ports = {"redis": claim_ports(), "api": claim_ports()}
        self._tokens = {"admin": secrets.token_hex(), "worker": secrets.token_hex()}
        broker_url = f"redis://:{password}@{LOOPBACK}:{self._ports['redis']}"
        self.settings = Settings(home=home, broker_url=broker_url, lease_s=3600)
        self._env = {
            k: v for k, v in os.environ.items() if k in ("PATH", "HOME", "BOARDYARD_CACHE")
        }
        self._env |= {f"BOARDYARD_{role.upper()}_TOKEN": t for role, t in self._tokens.items()}
        self._env |= {"BOARDYARD_HOME": str(home), "BOARDYARD_REDIS_PASSWORD": password}
        self._env |= {"BOARDYARD_BROKER_URL": broker_url, "BOARDYARD_LEASE_S": "3600"}

    def redis(self) -> AbstractContextManager[None]:
        return self._serving("redis")

    @contextmanager
    def lab(self) -> Iterator[httpx.Client]:
        """The API with every host online, and an admin's client."""
        with ExitStack() as stack:
            stack.enter_context(self._serving("api"))
            admin, worker = (stack.enter_context(self._client(role)) for role in self._tokens)
            catalog = {"experiments": [Shell.describe("shell").model_dump()], "templates": []}
            for host in HOSTS:
                worker.put(f"/hosts/{host}/catalog", json=catalog).raise_for_status()
                stack.enter_context(self._agent(host))
            disk = admin.post("/blobs", content=b"a disk").json()["sha256"]
            admin.post(
                "/images", json={"name": "stock", "parts": {"disk": disk}}
            ).raise_for_status()
            while len(admin.get("/boards").json()) < sum(map(len, BOARDS.values())):
                time.sleep(0.1)
            yield admin

    def claim(self, attempts: list[int]) -> None:
        """As workers would. These then send no heartbeat, and their leases last an hour."""
        claim = {"claimant": "stand-in", "software": {}}
        with self._client("worker") as worker:
            for attempt in attempts:
                worker.post(f"/attempts/{attempt}/claim", json=claim).raise_for_status()

    def _client(self, role: str) -> httpx.Client:
        url = f"http://{LOOPBACK}:{self._ports['api']}/api"
        return httpx.Client(base_url=url, headers=self._headers(role), timeout=60)

    def _headers(self, role: str) -> dict[str, str]:
        return {"Authorization": f"Bearer {self._tokens[role]}"}

    @contextmanager
    def _agent(self, host: str) -> Iterator[None]:
        facts = {"kind": "virt", "tags": {}, "virtual": True, "power_origin": Origin.MODELLED}
        boards = [BoardReport(name=n, fault=None, locked_by=None, **facts) for n in BOARDS[host]]
        report, done = HostReport(boards=boards, settled=()).model_dump_json(), threading.Event()
        url = f"ws://{LOOPBACK}:{self._ports['api']}/api/hosts/{host}/agent"

        def keep_reporting() -> None:
            with connect(url, additional_headers=self._headers("worker"), max_queue=None) as link:
                link.send(report)
                while not done.wait(1):
                    link.send(report)

        thread = threading.Thread(target=keep_reporting)
        thread.start()
        try:
            yield
        finally:
            done.set()
            thread.join()

    @contextmanager
    def _serving(self, part: str) -> Iterator[None]:
        command = [sys.executable, "-m", "boardyard", "serve", part, f"--port={self._ports[part]}"]
        with subprocess.Popen(command, env=self._env, stdout=subprocess.DEVNULL) as process:
            try:
                while not is_listening(self._ports[part]):
                    assert process.poll() is None
                    time.sleep(0.1)
                yield
            finally:
                process.terminate()
