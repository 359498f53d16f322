// SPDX-License-Identifier: Apache-2.0
import { Group } from "@mantine/core";
import { Link } from "@tanstack/react-router";
import { Flag } from "lucide-react";
import { api, unwrap } from "../api/client";
import type { Firing } from "../api/generated";
import { ConfirmButton } from "../ui/ConfirmButton";
import { type Column, DataTable } from "../ui/DataTable";
import { Empty } from "../ui/Empty";
import { Moment } from "../ui/times";
import { FiringBadge } from "./labels";

type Props = { scheduleId: number; firings: Firing[]; whyNot?: string };

export function FiringTable({ scheduleId, firings, whyNot }: Props) {
  function accept(firing_id: number) {
    const params = { path: { schedule_id: scheduleId, firing_id } };
    return unwrap(api.POST("/api/schedules/{schedule_id}/firings/{firing_id}/accept", { params }));
  }

  const columns: Column<Firing>[] = [
    {
      header: "Time",
      narrow: true,
      cell: (firing) => <Moment at={firing.due_at ?? firing.fired_at} />,
    },
    {
      header: "State",
      narrow: true,
      cell: ({ state, flagged }) => (
        <Group gap={6} wrap="nowrap">
          <FiringBadge state={state} />
          {flagged && <Flag role="img" aria-label="Flagged" color="var(--bad)" />}
        </Group>
      ),
    },
    {
      header: "Campaign",
      narrow: true,
      cell: ({ campaign_id: id }) =>
        id && (
          <Link to="/campaigns/$id" params={{ id }}>
            #{id}
          </Link>
        ),
    },
    { header: "Why", cell: ({ reason }) => reason },
    {
      header: "Action",
      numeric: true,
      cell: ({ id, state }) =>
        state === "regressed" && (
          <ConfirmButton
            label="Accept level"
            size="compact-xs"
            question="Accept this as the new level?"
            consequence="The history of each figure that regressed starts again from this firing."
            whyNot={whyNot}
            action={() => accept(id)}
          />
        ),
    },
  ];
  return (
    <DataTable
      label="Firings"
      rows={firings}
      columns={columns}
      rowKey={(firing) => firing.id}
      empty={<Empty>It has not fired yet. Press Fire now to try it.</Empty>}
    />
  );
}
