// SPDX-License-Identifier: Apache-2.0
import { useDisclosure } from "@mantine/hooks";
import { useQuery } from "@tanstack/react-query";
import { getRouteApi, Link } from "@tanstack/react-router";
import { FileUp } from "lucide-react";
import { useWhyNot } from "../accounts/permissions";
import type { Report } from "../api/generated";
import { ActionButton, ButtonLink } from "../ui/buttons";
import { type Column, DataTable } from "../ui/DataTable";
import { Empty } from "../ui/Empty";
import { LoadedRows } from "../ui/LoadedRows";
import { Page } from "../ui/Page";
import { Panel } from "../ui/Panel";
import { Moment } from "../ui/times";
import { ImportBundle } from "./ImportBundle";
import { reportQueries } from "./queries";
import { ReportBadge } from "./ReportBadge";

const route = getRouteApi("/lab/reports");

const COLUMNS: Column<Report>[] = [
  {
    header: "Report",
    cell: ({ id, name }) => (
      <Link to="/reports/$id" params={{ id }}>
        {name} <span className="muted">#{id}</span>
      </Link>
    ),
  },
  { header: "State", cell: (report) => <ReportBadge report={report} /> },
  { header: "Items", numeric: true, cell: ({ item_count }) => item_count },
  { header: "Owner", cell: ({ owner }) => owner },
  { header: "Made", cell: ({ created_at }) => <Moment at={created_at} /> },
];

export const NO_ITEMS = (
  <Empty
    action={
      <ButtonLink to="/results" variant="default">
        Explore results
      </ButtonLink>
    }
  >
    There is nothing here yet. Make a table or a figure, and press Add to report.
  </Empty>
);

export function ReportsPage() {
  const { page = 1 } = route.useSearch();
  const navigate = route.useNavigate();
  const reports = useQuery(reportQueries.page(page));
  const [importing, { open, close }] = useDisclosure();
  return (
    <Page
      title="Reports"
      summary="A paper's tables and figures, frozen to their runs."
      actions={
        <ActionButton
          variant="default"
          leftSection={<FileUp />}
          whyNot={useWhyNot().create}
          onClick={open}
        >
          Import a bundle
        </ActionButton>
      }
    >
      {importing && <ImportBundle onClose={close} />}
      <Panel>
        <LoadedRows
          query={reports}
          page={page}
          onPage={(page) => navigate({ search: { page }, resetScroll: false })}
        >
          {(rows) => (
            <DataTable
              label="Reports"
              rows={rows}
              columns={COLUMNS}
              rowKey={({ id }) => id}
              empty={NO_ITEMS}
            />
          )}
        </LoadedRows>
      </Panel>
    </Page>
  );
}
