# SPDX-License-Identifier: Apache-2.0
"""What the API says about a data folder, and whether one answer still holds all of another."""

import csv
import hashlib
import math
import os
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import httpx

from boardyard.supervision.ports import LOOPBACK, claim_ports, is_listening

Json = Any

BOARDYARD = (sys.executable, "-m", "boardyard")
# These tell of the moment of asking, and not of what is stored.
_OF_THE_MOMENT = {"/boards": ("state", "reason"), "/schedules": ("next_times",)}


def environment(home: Path) -> dict[str, str]:
    kept = ("BOARDYARD_CACHE", "BOARDYARD_DEBIAN_MIRROR")
    others = {k: v for k, v in os.environ.items() if k in kept or not k.startswith("BOARDYARD_")}
    return others | {"BOARDYARD_HOME": str(home)}


def client(url: str, token: str) -> httpx.Client:
    headers = {"Authorization": f"Bearer {token}"}
    return httpx.Client(base_url=f"{url}/api", headers=headers, timeout=60, trust_env=False)


@contextmanager
def api_of(home: Path, token: str) -> Iterator[httpx.Client]:
    """The API alone on the folder, reached with a token that the folder itself must know."""
    port = claim_ports()
    command = [*BOARDYARD, "serve", "api", f"--port={port}"]
    with subprocess.Popen(command, env=environment(home)) as server:
        try:
            while not is_listening(port):
                if server.poll() is not None:
                    raise RuntimeError(f"The API does not start on {home}.")
                time.sleep(0.1)
            with client(f"http://{LOOPBACK}:{port}", token) as api:
                yield api
        finally:
            server.terminate()


def ask(api: httpx.Client, path: str, body: Json = None) -> Json:
    """Stored files are answered by their hashes, and tables by rows, which may gain columns."""
    response = api.request("GET" if body is None else "POST", path, json=body)
    if not response.is_success:
        raise RuntimeError(f"{path}: {response.status_code} {response.text}")
    if path.startswith(("/artifacts/", "/blobs/")):
        return hashlib.sha256(response.content).hexdigest()
    if path.endswith(".csv"):
        return list(csv.DictReader(response.content.decode("utf-8-sig").splitlines()))
    answer = response.json()
    for key in _OF_THE_MOMENT.get("/" + path.split("/")[1], ()):
        for item in answer if isinstance(answer, list) else [answer]:
            item.pop(key, None)
    return answer


def losses(old: Json, new: Json, place: str = "") -> Iterator[str]:
    """What `old` holds and `new` does not. Keys and items may have been added."""
    if isinstance(old, Mapping) and isinstance(new, Mapping):
        for key, value in old.items():
            at = f"{place}.{key}"
            yield from losses(value, new[key], at) if key in new else [f"{at} is gone"]
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index, pair in enumerate(zip(old, new, strict=True)):
            yield from losses(*pair, f"{place}[{index}]")
    elif isinstance(old, list) and isinstance(new, list):
        rest = iter(new)
        for index, item in enumerate(old):
            if all(any(losses(item, other)) for other in rest):
                yield f"{place}[{index}] is gone"
                return
    elif not _same(old, new):
        yield f"{place} was {old!r:.200}, and is {new!r:.200}"


def _same(old: Json, new: Json) -> bool:
    if isinstance(old, float) and isinstance(new, float):  # sums differ with the processor
        return math.isclose(old, new, rel_tol=1e-6, abs_tol=1e-15)
    return bool(old == new) and isinstance(old, bool) == isinstance(new, bool)
