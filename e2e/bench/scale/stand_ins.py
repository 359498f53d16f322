# SPDX-License-Identifier: Apache-2.0
"""Lab hosts whose boards are not there. They speak to the API as agents and workers do."""

import hashlib
import os
import random
import threading
import time
from contextlib import suppress
from datetime import UTC, datetime

import httpx
from websockets.sync.client import ClientConnection, connect

from boardyard_schemas.agent_link import BoardReport, HostReport, Orders, StreamPiece
from boardyard_schemas.base import Model, Origin
from boardyard_schemas.dispatch import Assignment, Claim, Grant, Heartbeat, LeaseEnd, Outcome
from boardyard_schemas.results import Quantity
from boardyard_schemas.runs import LogLine, RunState, Step
from boardyard_workers.agent.link import REPORT_PERIOD_S
from boardyard_workers.leases.lease import LONGEST_SILENCE_S

BOARDS = {f"host-{host}": [f"host-{host}-board-{n}" for n in range(50)] for host in range(4)}
RUN_S = (60, 180)
METRICS_EACH = 10

_STEPS = ("Prepare the image", "Flash", "Boot", "$ true")
_FACTS = {"kind": "virt", "tags": {}, "virtual": True, "power_origin": Origin.MODELLED}


class StandInHost:
    def __init__(self, name: str, address: str, headers: dict[str, str]) -> None:
        self._name, self._address, self._headers = name, address, headers
        self._random = random.Random(name)

    def serve(self) -> None:
        threading.excepthook = _give_up
        url = f"{self._address}/api"
        self._http = httpx.Client(base_url=f"http://{url}", headers=self._headers, timeout=60)
        agent_url = f"ws://{url}/hosts/{self._name}/agent"
        with connect(agent_url, additional_headers=self._headers, max_queue=None) as link:
            self._be_the_agent(link)

    def _be_the_agent(self, link: ClientConnection) -> None:
        names = BOARDS[self._name]
        boards = [BoardReport(name=n, fault=None, locked_by=None, **_FACTS) for n in names]
        taken, orders, report_at = set(), Orders(leases=()), 0.0
        reported = None
        while True:
            settled = [order.lease_id for order in orders.leases if order.ended]
            if settled != reported or time.monotonic() > report_at:
                link.send(HostReport(boards=boards, settled=settled).model_dump_json())
                reported, report_at = settled, time.monotonic() + REPORT_PERIOD_S
            for lease in {order.lease_id for order in orders.leases if not order.ended} - taken:
                # The first runs are cut short at random, as if the lab had long been at work.
                share = self._random.random() if len(taken) < len(names) else 1
                seconds = share * self._random.uniform(*RUN_S)
                threading.Thread(target=self._run, args=(link, lease, seconds)).start()
                taken.add(lease)
            with suppress(TimeoutError):
                orders = Orders.model_validate_json(link.recv(0.1))

    def _run(self, link: ClientConnection, lease: int, seconds: float) -> None:
        claim = Claim(claimant="stand-in", software={})
        task = Grant.model_validate_json(self._post(f"/leases/{lease}/claim", claim)).task
        assert isinstance(task, Assignment)
        log, done, started = b"", (), time.monotonic()
        for number, name in enumerate(_STEPS, 1):
            step = Step(name=name, state="running", started_at=datetime.now(UTC))
            beat = Heartbeat(attempt_id=task.attempt_id, steps=(*done, step))
            line = LogLine(time_ns=number, source="lab", text=f"{name} {lease}")
            data = line.model_dump_json().encode() + b"\n"
            link.send(StreamPiece(stream=task.log_stream, offset=len(log), data=data).pack())
            log += data
            while (left_s := started + seconds * number / len(_STEPS) - time.monotonic()) > 0:
                self._post(f"/leases/{lease}/heartbeat", beat)
                beat = Heartbeat(attempt_id=task.attempt_id)
                time.sleep(min(left_s, LONGEST_SILENCE_S))
            done += (step.model_copy(update={"state": "done"}),)
        self._finish(task, log, done)
        self._post(f"/leases/{lease}/end", LeaseEnd())

    def _finish(self, task: Assignment, log: bytes, steps: tuple[Step, ...]) -> None:
        binary = {"Content-Type": "application/octet-stream"}
        self._http.patch(f"/streams/{task.log_stream}?offset=0", content=log, headers=binary)
        joule = Quantity(value=1, unit="J", origin=Origin.MODELLED)
        outcome = Outcome(
            state=RunState.PASSED,
            steps=steps,
            metrics={f"m{number}": joule for number in range(METRICS_EACH)},
            streams={task.log_stream: hashlib.sha256(log).hexdigest()},
        )
        self._post(f"/attempts/{task.attempt_id}/finish", outcome)

    def _post(self, path: str, body: Model) -> bytes:
        return self._http.post(path, json=body.model_dump(mode="json")).raise_for_status().content


def _give_up(failure: threading.ExceptHookArgs) -> None:
    """A host that went on with fewer workers would flatter the figures."""
    threading.__excepthook__(failure)
    os._exit(1)
