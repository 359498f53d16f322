# SPDX-License-Identifier: Apache-2.0
"""Runs a lab on this machine for as long as a block lasts."""

import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path

from boardyard.images import publish_stock
from boardyard.settings import from_environment
from boardyard.supervision.plan import LabPlan, plan_lab
from boardyard.supervision.record import LabRecord, owning, write_record
from boardyard.supervision.reloading import Reloader
from boardyard.supervision.setup import set_up
from boardyard.supervision.supervisor import Supervisor
from boardyard.terminal import say, status_lines
from boardyard_lab.deadline import Deadline
from boardyard_lab.errors import LabError
from boardyard_lab.inventory import Inventory, load_inventory
from boardyard_schemas.client import Client, LabUnreachableError
from boardyard_schemas.experiments import ExperimentInfo
from boardyard_schemas.farm import Board, BoardState
from boardyard_schemas.listings import Health
from boardyard_workers.catalog import describe_experiments
from boardyard_workers.settings import HostSettings
from boardyard_workers.spool import Spool

START_LIMIT_S = 120
_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)

Awaited = Callable[[Client], str | None]
"""Says what is still missing, or None."""


@contextmanager
def local_lab(*, private: bool, port: int | None = None) -> Iterator[LabRecord]:
    settings = from_environment(HostSettings)
    inventory = load_inventory(settings.inventory)
    with owning(settings.home):
        stock = set_up(inventory)
        plan = plan_lab(settings.home, inventory, private=private, port=port)
        reloader = Reloader(settings, inventory, plan)

        def prepare(client: Client, wait_for: Callable[[Awaited], None]) -> None:
            experiments = list(describe_experiments().values())
            wait_for(_api)
            publish_stock(client, stock)
            wait_for(lambda client: _worker(client, experiments) or _boards(client, inventory))

        try:
            with (
                _running(settings.home, plan, prepare) as (record, supervisor),
                nullcontext() if private else reloader.watching(supervisor),
            ):
                yield record
        finally:
            # Attempts lead their own process groups, so a stuck one outlives its worker.
            for spool in Spool.existing(settings.state_dir):
                spool.kill_holder()


@contextmanager
def _running(
    home: Path, plan: LabPlan, prepare: Callable[[Client, Callable[[Awaited], None]], None]
) -> Iterator[tuple[LabRecord, Supervisor]]:
    record, lock = plan.record, threading.Lock()

    def update(**fields: object) -> None:
        nonlocal record
        with lock:
            record = record.model_copy(update=fields)
            write_record(home, record)

    def note_pids(pids: dict[str, int | None]) -> None:
        with suppress(OSError):  # or a part's restart on a full disk would stop the whole lab
            update(pids=pids)

    supervisor = Supervisor(plan.parts, plan.environment, home / "logs", note_pids, say)
    with _stopping_on_signals() as shield, supervisor:
        try:
            with Client(record.url, record.token) as client:
                prepare(client, lambda awaited: _wait(supervisor, client, awaited, home))
            update(ready=True)
            yield record, supervisor
        finally:
            shield()


@contextmanager
def _stopping_on_signals() -> Iterator[Callable[[], None]]:
    """Makes SIGTERM and SIGHUP act as Ctrl-C. Call the yielded function to ignore all three."""
    before = [signal.signal(number, signal.default_int_handler) for number in _STOP_SIGNALS]

    def shield() -> None:
        for number in _STOP_SIGNALS:
            signal.signal(number, lambda *_: None)

    try:
        yield shield
    finally:
        for number, handler in zip(_STOP_SIGNALS, before, strict=True):
            signal.signal(number, handler)


def _wait(supervisor: Supervisor, client: Client, awaited: Awaited, home: Path) -> None:
    deadline = Deadline(START_LIMIT_S)
    with status_lines() as lines:
        while True:
            missing: str | None = "the API"
            with suppress(LabUnreachableError):
                missing = awaited(client)
            if missing is None:
                return
            if failure := supervisor.failure():
                raise LabError(failure)
            if deadline.expired:
                raise LabError(f"Gave up waiting for {missing}. The logs are in {home / 'logs'}.")
            lines.show("Starting the lab", f"waiting for {missing}")
            time.sleep(0.1)


def _api(client: Client) -> str | None:
    client.get("/health", Health)
    return None


def _worker(client: Client, experiments: list[ExperimentInfo]) -> str | None:
    registered = client.get("/experiments", list[ExperimentInfo])
    return None if all(info in registered for info in experiments) else "the worker"


def _boards(client: Client, inventory: Inventory) -> str | None:
    """Boards that this lab does not start itself may be offline without holding it up."""
    states = {board.name: board.state for board in client.get("/boards", list[Board])}
    for board in inventory.boards:
        ours = board.virtual or board.is_host
        if board.name not in states or (ours and states[board.name] == BoardState.OFFLINE):
            return "the boards"
    return None
