# SPDX-License-Identifier: Apache-2.0
"""What it costs the scheduler to fill every board, as the queue grows a hundredfold."""

import time
from datetime import timedelta
from statistics import median

import history
from servers import Servers
from sqlalchemy import func, select, update
from stand_ins import BOARDS

from boardyard_backend.context import Backend
from boardyard_backend.scheduling.broker import Broker
from boardyard_backend.scheduling.scheduler import Scheduler
from boardyard_backend.store.columns import now
from boardyard_backend.store.tables import CampaignRow, HostRow, LeaseRow, SeatRow
from boardyard_schemas.campaigns.status import CampaignState

_RUNS_EACH = 100
_QUEUES = (1000, 100_000)


def measure(servers: Servers) -> dict[str, float]:
    backend = Backend(servers.settings)
    assert servers.settings.broker_url
    scheduler = Scheduler(backend, Broker(servers.settings.broker_url))
    ticks_s = []
    for queue in _QUEUES:
        with backend.database.writing() as session:
            session.execute(update(CampaignRow).values(state=CampaignState.CANCELLED))
            session.execute(update(HostRow).values(online_until=now() + timedelta(hours=1)))
        specs = [history.sweep(f"queued-{n}", _RUNS_EACH) for n in range(queue // _RUNS_EACH)]
        history.launch_directly(backend, specs)
        ticks_s.append(median(_fill_boards(backend, scheduler) for _ in range(3)))
        print(f"Filling every board from {queue:,} queued runs: {ticks_s[-1]:.2f} s")
    return {
        "fill_boards_s": ticks_s[1],
        "queue_growth": _QUEUES[1] / _QUEUES[0],
        "scheduling_cost_growth": ticks_s[1] / ticks_s[0],
    }


def _fill_boards(backend: Backend, scheduler: Scheduler) -> float:
    with backend.database.writing() as session:
        session.execute(update(SeatRow).filter_by(released_at=None).values(released_at=now()))
        unsettled = update(LeaseRow).filter_by(settled=False)
        session.execute(unsettled.values(settled=True, ended_at=now()))
    started = time.perf_counter()
    while scheduler.tick():
        pass
    seconds = time.perf_counter() - started
    with backend.database.reading() as session:
        leased = session.scalar(select(func.count(SeatRow.id)).filter_by(released_at=None))
    assert leased == sum(map(len, BOARDS.values()))
    return seconds
