# SPDX-License-Identifier: Apache-2.0
"""A lab of its own from `boardyard up`, with virtual boards."""

import json
import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import httpx
from e2e.harness.processes import Process, processes_of

BIN = Path(sys.executable).parent
PATIENCE_S = 120

Json = Any
_T = TypeVar("_T")


def wait_for(
    probe: Callable[[], _T | None], seconds: float = PATIENCE_S, pause_s: float = 0.1
) -> _T:
    """Polls until the probe finds something true. A server that does not answer has nothing."""
    give_up = time.monotonic() + seconds
    while True:
        try:
            if found := probe():
                return found
            last: object = found
        except (httpx.TransportError, subprocess.SubprocessError) as error:
            last = error
        if time.monotonic() > give_up:
            raise TimeoutError(f"{probe.__qualname__} still gave {last!r} after {seconds:g} s")
        time.sleep(pause_s)


class ConflictError(RuntimeError):
    """The lab cannot do that just now."""


class Lab:
    def __init__(self, home: Path, supervisor: int, http: httpx.Client) -> None:
        self.home = home
        self.supervisor = supervisor
        self.daemon_dir = home / "host"
        self._http = http

    @property
    def record(self) -> Json:
        return json.loads((self.home / "lab.json").read_text())

    def get(self, path: str) -> Json:
        return json.loads(self.text(path))

    def text(self, path: str) -> str:
        """Waits for an API that is restarting."""
        return wait_for(lambda: self._request("GET", path)).text

    def post(self, path: str, body: Json = None) -> Json:
        response = self._request("POST", path, body)
        return response.json() if response.content else None

    def wait_until_idle(self) -> None:
        def idle() -> bool:
            return all(board["state"] == "idle" for board in self.get("/boards"))

        wait_for(idle, pause_s=0.03)

    def series(self, query: str) -> list[Json]:
        url, parameters = f"{self.record['influx_url']}/query", {"db": "boardyard", "q": query}
        [result] = wait_for(lambda: self._http.get(url, params=parameters)).json()["results"]
        return list(result.get("series", []))

    def labgrid(self, *arguments: str) -> str:
        command = [str(BIN / "labgrid-client"), "-x", self.record["coordinator"], *arguments]
        environment = {**os.environ, "no_proxy": "127.0.0.1"}
        return subprocess.check_output(command, text=True, env=environment, timeout=60)

    def processes(self) -> list[Process]:
        return processes_of(self.home)

    def emulators(self) -> list[Process]:
        return [process for process in self.processes() if "qemu-system" in process.command]

    def _request(self, method: str, path: str, body: Json = None) -> httpx.Response:
        record = self.record
        headers = {"Authorization": f"Bearer {record['token']}"}
        response = self._http.request(
            method, f"{record['url']}/api{path}", json=body, headers=headers
        )
        if response.is_error:
            refusal = (
                ConflictError if response.status_code == httpx.codes.CONFLICT else RuntimeError
            )
            raise refusal(f"{method} {path}: {response.status_code} {response.text}")
        return response


@contextmanager
def running_lab(
    folder: Path, boards: int, settings: Mapping[str, str] | None = None
) -> Iterator[Lab]:
    home, inventory, log = folder / "data", folder / "inventory.yaml", folder / "up.log"
    # A busy host must not make runs invalid: nothing here reads their power.
    meter = {"type": "virtual", "stall_limit_ms": 60_000}
    board = {"kind": "virt", "virtual": {}, "meter": meter}
    described = [{"name": f"virt-{number}", **board} for number in range(1, boards + 1)]
    inventory.write_text(json.dumps({"boards": described}))
    environment = {
        **{name: value for name, value in os.environ.items() if _is_harmless(name)},
        **(settings or {}),
        "BOARDYARD_HOME": str(home),
        "BOARDYARD_INVENTORY": str(inventory),
    }
    with (
        log.open("w") as output,
        subprocess.Popen(
            [BIN / "boardyard", "up"], env=environment, stdout=output, stderr=output
        ) as up,
        httpx.Client(timeout=30, trust_env=False) as http,
    ):
        try:
            while "http://" not in log.read_text():
                if up.poll() is not None:
                    raise RuntimeError(f"The lab did not start:\n{log.read_text()}")
                time.sleep(0.1)
            yield Lab(home, up.pid, http)
        finally:
            up.send_signal(signal.SIGTERM)


def _is_harmless(variable: str) -> bool:
    """Settings of the lab that a developer works with must not lead this one there."""
    downloads = ("BOARDYARD_CACHE", "BOARDYARD_DEBIAN_MIRROR")
    return variable in downloads or not variable.startswith("BOARDYARD_")
