# SPDX-License-Identifier: Apache-2.0
"""`boardyard serve PART`: each part of a lab alone. See docs/reference/running-a-lab.md."""

import gc
import logging
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from boardyard.supervision import probes, servers
from boardyard.supervision.ports import LOOPBACK
from boardyard_lab.errors import LabError
from boardyard_schemas.home import default_home

if TYPE_CHECKING:
    from boardyard_lab.inventory import Inventory
    from boardyard_workers.settings import HostSettings

app = typer.Typer(help="Run one part of a lab, for labs on several hosts.", no_args_is_help=True)

PORTS = {"api": 8470, "redis": 6379, "influxdb": 8086, "coordinator": 20408, "boards": 20500}

Bind = Annotated[str, typer.Option(help="The address to listen on.")]
Port = Annotated[int, typer.Option(min=1, max=65534)]


@app.callback()
def log_to_stderr() -> None:
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(levelname)s %(name)s %(message)s")
    logging.getLogger("httpx").setLevel(logging.WARNING)


@app.command()
def api(bind: Bind = LOOPBACK, port: Port = PORTS["api"]) -> None:
    """The API, the scheduler and the console."""
    import uvicorn

    from boardyard.settings import from_environment
    from boardyard_backend.app import create_app
    from boardyard_backend.settings import Settings
    from boardyard_backend.store.engines import try_connecting

    settings = from_environment(Settings)
    if settings.database_url:
        try_connecting(settings.database_url)  # once uvicorn runs, a failure is a traceback
    application = create_app(settings)
    gc.freeze()  # or each full collection walks every imported module, and stalls a request
    gc.set_threshold(20_000)
    # SQLite lets go of the interpreter at every row, and would wait 5 ms each time to get it back.
    sys.setswitchinterval(0.001)
    uvicorn.run(
        application,
        host=bind,
        port=port,
        log_config=None,
        access_log=False,
        ws_per_message_deflate=False,
        timeout_keep_alive=30,  # past clients' own, or one would reuse a connection as it closes
        timeout_graceful_shutdown=2,
    )


@app.command()
def worker() -> None:
    """The Celery worker that carries out this host's attempts."""
    from celery.signals import worker_ready

    from boardyard.settings import from_environment
    from boardyard_schemas.client import LabUnreachableError, RefusedError
    from boardyard_workers.worker import CelerySettings, serve

    settings = from_environment(CelerySettings)
    worker_ready.connect(lambda **_: probes.mark_running("worker", settings), weak=False)
    try:
        serve(settings)
    except LabUnreachableError as error:
        raise LabError(f"{error}. Check BOARDYARD_URL.") from error
    except RefusedError as error:
        raise LabError(f"{error} Check BOARDYARD_HOST and BOARDYARD_WORKER_TOKEN.") from error


@app.command()
def agent() -> None:
    """The lab agent, which reports this host's boards and fences their leases."""
    from boardyard.settings import from_environment
    from boardyard_workers.agent.link import Agent
    from boardyard_workers.settings import WorkerSettings

    settings = from_environment(WorkerSettings)
    lab_agent = Agent(settings)
    probes.mark_running("agent", settings)
    lab_agent.serve()


@app.command()
def boards(bind: Bind = LOOPBACK, port: Port = PORTS["boards"]) -> None:
    """The virtual-board daemon. It takes PORT, and the next two ports for each board."""
    from boardyard_lab import virtual

    settings, inventory, ports = _virtual_boards(port)
    virtual.serve(inventory, state_dir=settings.state_dir, bind=bind, ports=ports)


@app.command()
def exporter(
    boards_host: Annotated[str, typer.Option(help="Where the daemon listens.")] = LOOPBACK,
    boards_port: Port = PORTS["boards"],
    resources: Annotated[
        Path | None,
        typer.Option(exists=True, dir_okay=False, help="A labgrid exporter file to offer as well."),
    ] = None,
) -> None:
    """labgrid's exporter, offering this host's virtual boards."""
    from boardyard.supervision.exports import with_resources
    from boardyard_lab import virtual

    settings, inventory, ports = _virtual_boards(boards_port)
    config = virtual.exporter_config(inventory, host=boards_host, ports=ports)
    if resources:
        config = with_resources(config, resources, name=settings.host, hostname=boards_host)
    folder = settings.state_dir / "exporter"
    probes.mark_running("exporter", settings)
    servers.become_exporter(folder, config, settings.host, settings.coordinator, boards_host)


@app.command()
def coordinator(bind: Bind = LOOPBACK, port: Port = PORTS["coordinator"]) -> None:
    """labgrid's coordinator. It has no authentication: keep it on a private network."""
    servers.become_coordinator(default_home() / "coordinator", bind, port)


@app.command()
def redis(
    password: Annotated[str, typer.Option(envvar="BOARDYARD_REDIS_PASSWORD")],
    bind: Bind = LOOPBACK,
    port: Port = PORTS["redis"],
) -> None:
    """Redis, append-only."""
    if not password:
        raise typer.BadParameter("Redis needs a password.", param_hint="--password")
    servers.become_redis(default_home() / "redis", bind, port, password)


@app.command()
def influxdb(bind: Bind = LOOPBACK, port: Port = PORTS["influxdb"]) -> None:
    """InfluxDB, with usage reports off. It also takes the next port, on loopback."""
    servers.become_influxdb(default_home() / "influxdb", bind, port)


@app.command()
def probe(
    part: probes.Part,
    port: Annotated[int | None, typer.Option(help="If it listens on another than usual.")] = None,
) -> None:
    """Exit 0 if a part on this machine can do its job. Give it the part's own settings."""
    probes.probe(part, f"{LOOPBACK}:{port or PORTS.get(part)}")


def _virtual_boards(first_port: int) -> tuple["HostSettings", "Inventory", range]:
    from boardyard.settings import from_environment
    from boardyard_lab.inventory import load_inventory
    from boardyard_lab.virtual import ports_needed
    from boardyard_workers.settings import HostSettings

    settings = from_environment(HostSettings)
    inventory = load_inventory(settings.inventory)
    return settings, inventory, range(first_port, first_port + ports_needed(inventory))
