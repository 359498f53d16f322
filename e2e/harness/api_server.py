# SPDX-License-Identifier: Apache-2.0
"""A real API server with no lab behind it, and how much memory it takes."""

import os
import secrets
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import httpx

from boardyard.supervision.ports import LOOPBACK, claim_ports, is_listening


@contextmanager
def serving(home: Path, route: str, peaks_mib: list[float]) -> Iterator[httpx.Client]:
    """An admin's client, whose paths go on from the route."""
    port, token = claim_ports(), secrets.token_urlsafe()
    settings = {"BOARDYARD_HOME": str(home), "BOARDYARD_ADMIN_TOKEN": token}
    with (
        watched(["-m", "boardyard", "serve", "api", f"--port={port}"], settings, peaks_mib) as api,
        httpx.Client(
            base_url=f"http://{LOOPBACK}:{port}/api/{route}",
            headers={"Authorization": f"Bearer {token}"},
            timeout=300,
        ) as client,
    ):
        while not is_listening(port):
            assert api.poll() is None
            time.sleep(0.1)
        yield client


@contextmanager
def watched(
    arguments: list[str], settings: dict[str, str], peaks_mib: list[float]
) -> Iterator[subprocess.Popen[bytes]]:
    """Runs Python, and adds its peak of anonymous memory: pages of files are the kernel's cache."""
    env = {k: v for k, v in os.environ.items() if not k.startswith("BOARDYARD_")} | settings
    done, readings_kib = threading.Event(), []

    def watch(status: Path) -> None:
        while not done.wait(0.02):
            try:
                fields = dict(line.split(":", 1) for line in status.read_text().splitlines())
                readings_kib.append(int(fields["RssAnon"].split()[0]))
            except (OSError, KeyError):  # it has ended
                return

    with subprocess.Popen([sys.executable, *arguments], env=env) as process:
        watcher = threading.Thread(target=watch, args=[Path(f"/proc/{process.pid}/status")])
        watcher.start()
        try:
            yield process
        finally:
            done.set()
            watcher.join()
            process.terminate()
    peaks_mib.append(max(readings_kib) / 1024)
