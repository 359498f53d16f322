# SPDX-License-Identifier: Apache-2.0
"""The agent's end of its WebSocket. It dials out, so a lab host needs no open port."""

import logging
import threading
import time
from contextlib import suppress

from websockets import WebSocketException
from websockets.sync.client import ClientConnection, connect

from boardyard_lab.deadline import Deadline
from boardyard_lab.inventory import load_inventory
from boardyard_lab.inventory_editing import add_board
from boardyard_schemas.agent_link import (
    FROM_BACKEND,
    Addition,
    AdditionAnswer,
    HostReport,
    Keystrokes,
    Orders,
)
from boardyard_schemas.problems import BadInputError, Problem
from boardyard_workers.agent.keeper import Keeper
from boardyard_workers.pipes import write_if_read
from boardyard_workers.settings import WorkerSettings
from boardyard_workers.spool import Spool

REPORT_PERIOD_S = 2.0
RECONCILE_PERIOD_S = 1.0
CARRY_PERIOD_S = 0.25
HURRIED_PERIOD_S = 0.01
"""While someone awaits the echo of a key, or a board that is being cleaned."""
HURRY_S = 0.5

logger = logging.getLogger(__name__)


class Agent:
    """The keeper, which may wait on hardware, has the main thread; the link has another."""

    def __init__(self, settings: WorkerSettings) -> None:
        self._settings = settings
        self._keeper = Keeper(settings, load_inventory(settings.inventory).boards)
        self._orders: Orders | None = None
        self._new_orders = threading.Event()
        self._report = self._keeper.report_fault("Its host's agent is starting.")

    def serve(self) -> None:
        link = threading.Thread(target=self._stay_connected, daemon=True)
        link.start()
        while link.is_alive():
            self._report = self._keeper.reconcile(self._orders)
            self._new_orders.wait(RECONCILE_PERIOD_S)
            self._new_orders.clear()

    def _stay_connected(self) -> None:
        settings = self._settings
        address = (
            f"ws{settings.url.removeprefix('http').rstrip('/')}/api/hosts/{settings.host}/agent"
        )
        headers = {"Authorization": f"Bearer {settings.worker_token.get_secret_value()}"}
        last_complaint = None
        while True:
            try:
                with connect(
                    address, additional_headers=headers, compression=None, proxy=None, max_size=None
                ) as socket:
                    logger.info("connected to %s", settings.url)
                    last_complaint = None
                    self._converse(socket)
            except (OSError, WebSocketException) as error:
                if str(error) != last_complaint:
                    logger.warning("no link to %s: %s", settings.url, error)
                last_complaint = str(error)
                time.sleep(0.5)

    def _converse(self, socket: ClientConnection) -> None:
        sent: dict[int, int] = {}
        reported: HostReport | None = None
        report_due = hurry = Deadline(0)
        while (orders := self._hear(socket, socket.recv())) is None:
            pass
        while True:
            if orders is not self._orders:
                self._pass_on_news(orders)
                if any(order.ended for order in orders.leases):
                    hurry = Deadline(HURRY_S)
                self._orders = orders
                self._new_orders.set()
            # Taken before carrying, so that a lease is called settled only after its last byte.
            report = self._report
            sent = self._carry(socket, orders, sent)
            if report != reported or report_due.expired:
                socket.send(report.model_dump_json())
                reported, report_due = report, Deadline(REPORT_PERIOD_S)
            with suppress(TimeoutError):
                frame = socket.recv(CARRY_PERIOD_S if hurry.expired else HURRIED_PERIOD_S)
                if isinstance(frame, str):
                    orders = self._hear(socket, frame) or orders
                else:
                    keys = Keystrokes.unpack(frame)
                    write_if_read(self._spool(keys.lease_id).keys, keys.data)
                    hurry = Deadline(HURRY_S)

    def _hear(self, socket: ClientConnection, frame: str | bytes) -> Orders | None:
        if isinstance(heard := FROM_BACKEND.validate_json(frame), Orders):
            return heard
        socket.send(self._add(heard).model_dump_json())
        return None

    def _add(self, asked: Addition) -> AdditionAnswer:
        inventory = self._settings.editable_inventory
        problems: tuple[Problem, ...] = ()
        try:
            add_board(asked.description, inventory, start_from=self._settings.inventory)
        except BadInputError as error:
            problems = error.problems
        return AdditionAnswer(addition=asked.addition, inventory=str(inventory), problems=problems)

    def _pass_on_news(self, orders: Orders) -> None:
        heard = (
            {order.lease_id: order.news for order in self._orders.leases} if self._orders else {}
        )
        for order in orders.leases:
            if order.news > heard.get(order.lease_id, 0):
                write_if_read(self._spool(order.lease_id).bell, b"!")

    def _spool(self, lease_id: int) -> Spool:
        return Spool(self._settings.state_dir, lease_id)

    def _carry(
        self, socket: ClientConnection, orders: Orders, sent: dict[int, int]
    ) -> dict[int, int]:
        """Sends what the streams have gained, and returns how far each has now been sent."""
        reached = {}
        for order in orders.leases:
            spool = self._spool(order.lease_id)
            for stream, stored in order.streams.items():
                reached[stream] = max(stored, sent.get(stream, 0))
                for piece in spool.pieces(stream, reached[stream]):
                    socket.send(piece.pack())
                    reached[stream] += len(piece.data)
        return reached
