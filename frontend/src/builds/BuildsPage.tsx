// SPDX-License-Identifier: Apache-2.0
import { useQuery } from "@tanstack/react-query";
import { getRouteApi, Link } from "@tanstack/react-router";
import type { Build } from "../api/generated";
import { type Column, DataTable } from "../ui/DataTable";
import { Empty } from "../ui/Empty";
import { LoadedRows } from "../ui/LoadedRows";
import { StateBadge } from "../ui/labels";
import { Page } from "../ui/Page";
import { Panel } from "../ui/Panel";
import { Elapsed, Moment } from "../ui/times";
import { BuildLink } from "./BuildLink";
import { buildQueries } from "./queries";

const route = getRouteApi("/lab/builds");

const COLUMNS: Column<Build>[] = [
  { header: "Build", cell: (build) => <BuildLink build={build} /> },
  { header: "Image", cell: ({ image }) => image },
  { header: "State", cell: ({ state }) => <StateBadge state={state} /> },
  { header: "Why", cell: ({ cause }) => cause },
  { header: "Host", cell: ({ host }) => host },
  { header: "Asked for", cell: ({ created_at }) => <Moment at={created_at} /> },
  {
    header: "Took",
    numeric: true,
    cell: ({ started_at, finished_at }) =>
      started_at && <Elapsed from={started_at} to={finished_at} />,
  },
];

export function BuildsPage() {
  const { page = 1 } = route.useSearch();
  const navigate = route.useNavigate();
  const builds = useQuery(buildQueries.builds(page));
  const choose = <Link to="/images">Choose an image to build</Link>;
  return (
    <Page title="Builds" trail={<Link to="/images">Images</Link>} summary="Newest first">
      <Panel>
        <LoadedRows query={builds} page={page} onPage={(page) => navigate({ search: { page } })}>
          {(rows) => (
            <DataTable
              label="Builds"
              rows={rows}
              columns={COLUMNS}
              rowKey={({ id }) => String(id)}
              empty={<Empty action={choose}>Nothing has been built in this lab.</Empty>}
            />
          )}
        </LoadedRows>
      </Panel>
    </Page>
  );
}
