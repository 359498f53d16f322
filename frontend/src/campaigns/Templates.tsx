// SPDX-License-Identifier: Apache-2.0
import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import type { CampaignSpecOutput } from "../api/generated";
import { queries } from "../api/queries";
import { mostRuns } from "../launch/sweep";
import { ButtonLink } from "../ui/buttons";
import { type Column, DataTable } from "../ui/DataTable";
import { Empty } from "../ui/Empty";
import { Loaded } from "../ui/Loaded";
import { Panel } from "../ui/Panel";

const COLUMNS: Column<CampaignSpecOutput>[] = [
  {
    header: "Name",
    cell: ({ name }) => (
      <Link to="/campaigns/new" search={{ template: name }}>
        {name}
      </Link>
    ),
  },
  { header: "What it does", cell: (spec) => spec.description },
  { header: "Experiment", cell: (spec) => spec.experiment },
  {
    header: "Runs",
    numeric: true,
    cell: (spec) => `${spec.exclude.length > 0 ? "under " : ""}${mostRuns(spec)}`,
  },
  {
    header: "Action",
    numeric: true,
    cell: ({ name }) => (
      <ButtonLink
        to="/campaigns/new"
        search={{ template: name }}
        variant="default"
        aria-label={`Open ${name}`}
      >
        Open
      </ButtonLink>
    ),
  },
];

export function Templates() {
  return (
    <Panel title="Ready-made campaigns">
      <Loaded query={useQuery(queries.templates())}>
        {(templates) => (
          <DataTable
            label="Ready-made campaigns"
            rows={templates}
            columns={COLUMNS}
            rowKey={(spec) => spec.name}
            empty={<Empty>Workers bring these, and none has offered any yet.</Empty>}
          />
        )}
      </Loaded>
    </Panel>
  );
}
