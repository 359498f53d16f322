// SPDX-License-Identifier: Apache-2.0
import { Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { MemberLink } from "../accounts/MemberLink";
import { api } from "../api/client";
import type { ExperimentInfoOutput } from "../api/generated";
import { liveKey, queries, read } from "../api/queries";
import { type Column, DataTable } from "../ui/DataTable";
import { Empty } from "../ui/Empty";
import { Loaded } from "../ui/Loaded";
import { Notice } from "../ui/Notice";
import { Page } from "../ui/Page";
import { Panel } from "../ui/Panel";

const brokenQuery = read(liveKey(["catalog", "boards"], null, "broken"), () =>
  api.GET("/api/broken-experiments"),
);

function boardsOf({ roles }: ExperimentInfoOutput): string {
  const each = Object.values(roles).map(({ kinds, host }) =>
    [...(kinds.length > 0 ? kinds : ["any"]), ...(host ? ["the lab host"] : [])].join(" or "),
  );
  return each.join(" and ") || "none";
}

const COLUMNS: Column<ExperimentInfoOutput>[] = [
  { header: "Name", narrow: true, cell: ({ name }) => <code className="whole">{name}</code> },
  { header: "What it does", cell: ({ description }) => description.split("\n\n")[0] },
  { header: "Boards", cell: boardsOf },
  {
    header: "Action",
    numeric: true,
    cell: ({ name }) => (
      <MemberLink
        to="/campaigns/new"
        search={{ experiment: name }}
        variant="default"
        aria-label={`New campaign of ${name}`}
      >
        New campaign
      </MemberLink>
    ),
  },
];

const ENTRY_POINT = `[project.entry-points."boardyard.experiments"]
pack = "my_package:Pack"`;

export function ExperimentsPage() {
  return (
    <Page title="Experiments" trail={<Link to="/campaigns">Campaigns</Link>}>
      {useQuery(brokenQuery).data?.map(({ name, host, entry_point, error }) => (
        <Notice key={`${host} ${name}`} tone="bad" title={`${name} cannot be loaded on ${host}`}>
          <pre>{`${entry_point}\n${error}`}</pre>
        </Notice>
      ))}
      <Panel title="Installed on the lab's hosts">
        <Loaded query={useQuery(queries.experiments())}>
          {(experiments) => (
            <DataTable
              label="Experiments"
              rows={experiments}
              columns={COLUMNS}
              rowKey={({ name }) => name}
              empty={<Empty>No worker has offered an experiment.</Empty>}
            />
          )}
        </Loaded>
      </Panel>
      <Panel title="Adding your own" padded>
        <Text>
          Subclass <code>boardyard_workers.experiments.Experiment</code> in a package, and name the
          class in its <code>pyproject.toml</code>:
        </Text>
        <pre>{ENTRY_POINT}</pre>
        <Text>
          On each lab host, install the package into Boardyard's Python environment. A lab of{" "}
          <code>boardyard up</code> loads it, and later your edits, once no run is under way. On any
          other host, restart the worker.
        </Text>
      </Panel>
    </Page>
  );
}
