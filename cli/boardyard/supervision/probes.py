# SPDX-License-Identifier: Apache-2.0
"""Whether a part of a lab can do its job. Health checks run often, so each imports little."""

import fcntl
import os
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Literal, assert_never

from boardyard_lab.errors import LabError

if TYPE_CHECKING:
    from boardyard_lab.places import PlaceStatus
    from boardyard_workers.settings import HostSettings, WorkerSettings

Part = Literal["api", "redis", "influxdb", "coordinator", "boards", "exporter", "agent", "worker"]

_TIMEOUT_S = 5


def probe(part: Part, address: str) -> None:
    """Raises LabError with what is wrong. `address` is where the part listens, if it does."""
    match part:
        case "api":
            # Turning a stranger away takes a look at the database, which /health does not.
            _expect(401, f"http://{address}/api/session")
        case "redis":
            _ping(f"redis://{address}", os.environ.get("BOARDYARD_REDIS_PASSWORD"))
        case "influxdb":
            _expect(204, f"http://{address}/ping")
        case "coordinator":
            _places(address)
        case "boards":
            _expect(200, f"http://{address}/health")
        case "exporter":
            _probe_exporter()
        case "agent":
            _places(_signed_in(part).coordinator)
        case "worker":
            _signed_in(part)
            _ping(os.environ.get("BOARDYARD_BROKER_URL", ""))
        case _:
            assert_never(part)


def mark_running(part: Part, settings: "HostSettings") -> None:
    """For parts that listen on no port: a lock that dies with the process."""
    settings.state_dir.mkdir(parents=True, exist_ok=True)
    mark = os.open(_mark(part, settings), os.O_RDONLY | os.O_CREAT, 0o644)
    os.set_inheritable(mark, part == "exporter")  # which becomes labgrid's by exec
    fcntl.flock(mark, fcntl.LOCK_SH)


def _mark(part: Part, settings: "HostSettings") -> Path:
    return settings.state_dir / f"{part}.running"


def _require_running(part: Part, settings: "HostSettings") -> None:
    try:
        with _mark(part, settings).open() as mark:
            fcntl.flock(mark, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return
    except FileNotFoundError:
        pass
    raise LabError(f"No {part} has finished starting on {settings.home}. See its log.")


def _probe_exporter() -> None:
    from boardyard.settings import from_environment
    from boardyard_lab.inventory import load_inventory
    from boardyard_workers.settings import HostSettings

    settings = from_environment(HostSettings)
    _require_running("exporter", settings)
    offered = {name for name, place in _places(settings.coordinator).items() if place.available}
    for board in load_inventory(settings.inventory).boards:
        if board.virtual and board.name not in offered:
            raise LabError(f"The coordinator is not offered {board.name}, or has no place for it.")


def _signed_in(part: Part) -> "WorkerSettings":
    from boardyard.settings import from_environment
    from boardyard_schemas.accounts import Account, Role
    from boardyard_schemas.client import LabUnreachableError, RefusedError
    from boardyard_workers.settings import WorkerSettings

    settings = from_environment(WorkerSettings)
    try:
        with settings.client() as client:
            role = client.get("/session", Account).role
    except LabUnreachableError as error:
        raise LabError(str(error)) from error
    except RefusedError as error:
        raise LabError(f"The lab refuses BOARDYARD_WORKER_TOKEN: {error}") from error
    if role is not Role.WORKER:
        raise LabError("BOARDYARD_WORKER_TOKEN is a person's. See 'boardyard worker-tokens'.")
    _require_running(part, settings)
    return settings


def _expect(status: int, url: str) -> None:
    import httpx

    try:
        answer = httpx.get(url, timeout=_TIMEOUT_S, trust_env=False)
    except httpx.TransportError as error:
        raise LabError(f"{url} does not answer: {error}") from error
    if answer.status_code != status:
        raise LabError(f"{url} answered {answer.status_code}. See its log.")


def _ping(url: str, password: str | None = None) -> None:
    from redis import Redis, RedisError

    try:
        with Redis.from_url(url, password=password, socket_timeout=_TIMEOUT_S) as redis:
            redis.ping()
    except (RedisError, ValueError) as error:
        raise LabError(f"Redis cannot be used: {error}") from error


def _places(address: str) -> dict[str, "PlaceStatus"]:
    from boardyard_lab.places import Coordinator

    with closing(Coordinator(address, timeout_s=_TIMEOUT_S)) as coordinator:
        return coordinator.status()
