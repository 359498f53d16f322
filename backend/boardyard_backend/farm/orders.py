# SPDX-License-Identifier: Apache-2.0
"""What a lab host's agent is told: its unsettled leases."""

from collections import defaultdict
from collections.abc import Collection

from sqlalchemy import select

from boardyard_backend.context import Backend
from boardyard_backend.store.tables import ArtifactRow, LeaseRow, SeatRow
from boardyard_schemas.agent_link import LeaseOrder, Orders


class OrderBook:
    """For one connection. Only the leases that have changed are read again."""

    def __init__(self, backend: Backend, host: str) -> None:
        self._backend = backend
        self._host = host
        self._orders: dict[int, LeaseOrder] = {}

    def update(self, changed: Collection[int] | None) -> Orders:
        """None stands for all."""
        kept = (
            {} if changed is None else {k: v for k, v in self._orders.items() if k not in changed}
        )
        self._orders = kept | {order.lease_id: order for order in self._read(changed)}
        return Orders(leases=tuple(order for _, order in sorted(self._orders.items())))

    def _read(self, only: Collection[int] | None) -> list[LeaseOrder]:
        leases = select(LeaseRow.id, LeaseRow.ended_at, LeaseRow.news)
        leases = leases.filter_by(host_name=self._host, settled=False)
        with self._backend.database.reading() as session:
            rows = session.execute(leases if only is None else leases.where(LeaseRow.id.in_(only)))
            if not (found := {row.id: row for row in rows}):
                return []
            boards: dict[int, list[str]] = defaultdict(list)
            for seat in session.scalars(select(SeatRow).where(SeatRow.lease_id.in_(found))):
                boards[seat.lease_id].append(seat.board_name)
            streams: dict[int | None, dict[int, int]] = defaultdict(dict)
            growing = select(ArtifactRow).filter_by(sha256=None)
            for stream in session.scalars(growing.where(ArtifactRow.lease_id.in_(found))):
                streams[stream.lease_id][stream.id] = self._backend.files.size(stream)
        return [
            LeaseOrder(
                lease_id=lease.id,
                ended=lease.ended_at is not None,
                news=lease.news,
                boards=tuple(boards[lease.id]),
                streams=streams[lease.id],
            )
            for lease in found.values()
        ]
