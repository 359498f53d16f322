// SPDX-License-Identifier: Apache-2.0
import { Link } from "@tanstack/react-router";
import { Plus } from "lucide-react";
import { MemberLink } from "../accounts/MemberLink";
import type { Campaign } from "../api/generated";
import { shownState } from "../api/states";
import { type Column, DataTable } from "../ui/DataTable";
import { Empty } from "../ui/Empty";
import { StateBadge } from "../ui/labels";
import { Elapsed, Moment } from "../ui/times";
import { RunProgress } from "./RunProgress";

const COLUMNS: Column<Campaign>[] = [
  {
    header: "Campaign",
    cell: ({ id, name }) => (
      <Link to="/campaigns/$id" params={{ id }}>
        {name} <span className="muted">#{id}</span>
      </Link>
    ),
  },
  { header: "State", cell: (campaign) => <StateBadge state={shownState(campaign)} /> },
  { header: "Runs", cell: (campaign) => <RunProgress campaign={campaign} width={90} /> },
  { header: "Experiment", cell: ({ experiment }) => experiment },
  { header: "Owner", cell: ({ owner }) => owner },
  { header: "Started", cell: ({ created_at }) => <Moment at={created_at} /> },
  {
    header: "Took",
    numeric: true,
    cell: ({ created_at, finished_at }) => <Elapsed from={created_at} to={finished_at} />,
  },
];

export function NewCampaignButton() {
  return (
    <MemberLink to="/campaigns/new" leftSection={<Plus />}>
      New campaign
    </MemberLink>
  );
}

export function CampaignTable({ campaigns }: { campaigns: Campaign[] }) {
  return (
    <DataTable
      label="Campaigns"
      rows={campaigns}
      columns={COLUMNS}
      rowKey={(campaign) => campaign.id}
      empty={<Empty>No campaigns here. Open a ready-made one, or start a new one.</Empty>}
    />
  );
}
