# SPDX-License-Identifier: Apache-2.0
"""A real API server and Redis, and the stand-in hosts' processes."""

import multiprocessing
import os
import secrets
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from pathlib import Path

import httpx
from stand_ins import BOARDS, StandInHost

from boardyard.supervision.ports import LOOPBACK, claim_ports, is_listening
from boardyard_backend.settings import Settings
from boardyard_workers.experiments.shell import Shell


class Servers:
    def __init__(self, home: Path) -> None:
        password = secrets.token_hex()
        self._ports = {"redis": claim_ports(), "api": claim_ports()}
        self._tokens = {"admin": secrets.token_hex(), "worker": secrets.token_hex()}
        broker_url = f"redis://:{password}@{LOOPBACK}:{self._ports['redis']}"
        self.settings = Settings(home=home, broker_url=broker_url)
        self._env = {
            k: v for k, v in os.environ.items() if k in ("PATH", "HOME", "BOARDYARD_CACHE")
        }
        self._env |= {f"BOARDYARD_{role.upper()}_TOKEN": t for role, t in self._tokens.items()}
        self._env |= {"BOARDYARD_HOME": str(home), "BOARDYARD_REDIS_PASSWORD": password}
        self._env |= {"BOARDYARD_BROKER_URL": broker_url}

    def redis(self) -> AbstractContextManager[None]:
        return self._serving("redis")

    @contextmanager
    def lab(self) -> Iterator[httpx.Client]:
        """The API with every host online, and an admin's client."""
        with ExitStack() as stack:
            stack.enter_context(self._serving("api"))
            admin, worker = (stack.enter_context(self._client(role)) for role in self._tokens)
            catalog = {"experiments": [Shell.describe("shell").model_dump()], "templates": []}
            for host in BOARDS:
                worker.put(f"/hosts/{host}/catalog", json=catalog).raise_for_status()
                stack.enter_context(self._host(host))
            disk = admin.post("/blobs", content=b"a disk").json()["sha256"]
            admin.post(
                "/images", json={"name": "stock", "parts": {"disk": disk}}
            ).raise_for_status()
            while len(admin.get("/boards").json()) < sum(map(len, BOARDS.values())):
                time.sleep(0.1)
            yield admin

    def _client(self, role: str) -> httpx.Client:
        url = f"http://{LOOPBACK}:{self._ports['api']}/api"
        return httpx.Client(base_url=url, headers=self._headers(role), timeout=60)

    def _headers(self, role: str) -> dict[str, str]:
        return {"Authorization": f"Bearer {self._tokens[role]}"}

    @contextmanager
    def _host(self, name: str) -> Iterator[None]:
        host = StandInHost(name, f"{LOOPBACK}:{self._ports['api']}", self._headers("worker"))
        process = multiprocessing.get_context("fork").Process(target=host.serve, daemon=True)
        process.start()
        try:
            yield
            assert process.is_alive()
        finally:
            process.kill()
            process.join()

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
