# SPDX-License-Identifier: Apache-2.0
"""Keeps labgrid and the boards in step with the backend's leases."""

import logging
import time
from collections.abc import Mapping

from boardyard_lab.errors import LabError
from boardyard_lab.host.facts import cpu_model
from boardyard_lab.inventory import BoardDescription
from boardyard_lab.sites import BoardStatus, Sites
from boardyard_schemas.agent_link import BoardReport, HostReport, LeaseOrder, Orders
from boardyard_schemas.dispatch import holder_of
from boardyard_workers.attempts.blob_cache import forget_unused_blobs
from boardyard_workers.host_disk import why_too_full
from boardyard_workers.leases.bench import open_any
from boardyard_workers.settings import HostSettings
from boardyard_workers.spool import Spool

_EXIT_GRACE_S = 1.0
_STRAY_SPOOL_S = 60.0

logger = logging.getLogger(__name__)


class Keeper:
    def __init__(self, settings: HostSettings, boards: list[BoardDescription]) -> None:
        self._settings = settings
        self._boards = {board.name: board for board in boards}
        self._sites = Sites(boards, settings.coordinator, settings.host, timeout_s=3)
        self._fenced: set[int] = set()

    def reconcile(self, orders: Orders | None) -> HostReport:
        """One pass. What cannot be done now is tried again in the next."""
        ordered = {order.lease_id: order for order in orders.leases} if orders else {}
        dead = [order for order in ordered.values() if order.ended and self._kill(order)]
        if orders:
            self._forget_all_but(ordered)
        short_of_room = why_too_full(self._settings) is not None
        forget_unused_blobs(self._settings.state_dir, short_of_room=short_of_room)
        places = self._sites.status()
        for order in ordered.values():
            self._mirror_lease(order, places, is_dead=order in dead)
        return self._report(self._sites.status() if ordered else places)

    def report_fault(self, fault: str) -> HostReport:
        unknown = BoardStatus(known=False, locked_by=None, fault=fault)
        return self._report(dict.fromkeys(self._boards, unknown))

    def _report(self, places: Mapping[str, BoardStatus]) -> HostReport:
        too_full = why_too_full(self._settings)
        boards = (_report(board, places[name], too_full) for name, board in self._boards.items())
        return HostReport(boards=tuple(boards), settled=tuple(self._fenced))

    def _kill(self, order: LeaseOrder) -> bool:
        """Says whether the lease's processes are dead."""
        spool = self._spool(order)
        grace_ends = time.monotonic() + _EXIT_GRACE_S
        while spool.is_held() and time.monotonic() < grace_ends:
            time.sleep(0.02)
        spool.kill_holder()
        return not spool.is_held()

    def _mirror_lease(
        self, order: LeaseOrder, places: Mapping[str, BoardStatus], *, is_dead: bool
    ) -> None:
        holder, spool = holder_of(order.lease_id), self._spool(order)
        mine = [name for name in order.boards if name in self._boards]
        if not all(places[name].known for name in mine):
            return
        # A board that someone else has locked meanwhile is theirs to power.
        ours = [name for name in mine if places[name].locked_by in (None, holder)]
        try:
            if is_dead and order.lease_id not in self._fenced:
                if spool.driving.exists():
                    self._power_off(ours, holder)
                    spool.driving.unlink()  # or a restarted agent would switch them off again
                for name in ours:
                    self._sites.unlock(name, holder)
                self._fenced.add(order.lease_id)
            elif not order.ended and spool.driving.exists():
                # A coordinator that restarts forgets its locks.
                for name in ours:
                    if places[name].locked_by is None:
                        self._sites.lock(name, holder)
        except LabError as error:
            logger.warning("lease %d: %s", order.lease_id, error)

    def _power_off(self, names: list[str], holder: str) -> None:
        with open_any([self._boards[name] for name in names], self._settings, holder):
            logger.info("powering off %s after %s", ", ".join(names), holder)

    def _forget_all_but(self, ordered: Mapping[int, LeaseOrder]) -> None:
        for spool in Spool.existing(self._settings.state_dir):
            done = spool.lease_id in self._fenced or spool.age_s() > _STRAY_SPOOL_S
            if done and spool.lease_id not in ordered and not spool.is_held():
                spool.remove()
        self._fenced &= ordered.keys()

    def _spool(self, order: LeaseOrder) -> Spool:
        return Spool(self._settings.state_dir, order.lease_id)


def _report(board: BoardDescription, place: BoardStatus, too_full: str | None) -> BoardReport:
    return BoardReport(
        name=board.name,
        kind=board.kind,
        tags={"cpu": cpu_model(), **board.tags} if board.is_host else board.tags,
        virtual=not board.is_physical,
        power_origin=board.power_origin,
        fault=place.fault or too_full,
        locked_by=place.locked_by,
    )
