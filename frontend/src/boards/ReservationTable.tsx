// SPDX-License-Identifier: Apache-2.0
import { useWhyNot } from "../accounts/permissions";
import { api, unwrap } from "../api/client";
import type { Reservation } from "../api/generated";
import { ConfirmButton } from "../ui/ConfirmButton";
import { type Column, DataTable } from "../ui/DataTable";
import { Empty } from "../ui/Empty";
import { StateBadge } from "../ui/labels";
import { Moment, Remaining } from "../ui/times";

export function ReservationTable({ reservations }: { reservations: Reservation[] }) {
  const whyNot = useWhyNot();
  const columns: Column<Reservation>[] = [
    { header: "Asked", narrow: true, cell: ({ created_at }) => <Moment at={created_at} /> },
    { header: "Who", narrow: true, cell: ({ owner }) => owner },
    { header: "State", narrow: true, cell: ({ state }) => <StateBadge state={state} /> },
    {
      header: "Note",
      cell: ({ message, ends_at }) => message ?? (ends_at && <Remaining until={ends_at} />),
    },
    {
      header: "Action",
      numeric: true,
      cell: ({ id, owner, state }) =>
        state !== "ended" && (
          <ConfirmButton
            label="End"
            size="compact-xs"
            question={`End the lease of ${owner}?`}
            consequence="If it has begun, the board is switched off at once."
            whyNot={whyNot.change(owner)}
            action={() =>
              unwrap(
                api.POST("/api/reservations/{reservation_id}/end", {
                  params: { path: { reservation_id: id } },
                }),
              )
            }
          />
        ),
    },
  ];
  return (
    <DataTable
      label="People's leases"
      rows={reservations}
      columns={columns}
      rowKey={({ id }) => id}
      empty={<Empty>Nobody has leased this board yet.</Empty>}
    />
  );
}
