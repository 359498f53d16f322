// SPDX-License-Identifier: Apache-2.0
import { Checkbox, NativeSelect, TextInput } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { getRouteApi } from "@tanstack/react-router";
import type { AuditEntry } from "../api/generated";
import { useAddress } from "../shell/useAddress";
import { type Column, DataTable } from "../ui/DataTable";
import { Empty } from "../ui/Empty";
import { LoadedRows } from "../ui/LoadedRows";
import { Badge } from "../ui/labels";
import { Page } from "../ui/Page";
import { Panel } from "../ui/Panel";
import { Moment } from "../ui/times";
import { accountQueries } from "./queries";

const route = getRouteApi("/lab/admin/audit");

const HASH = /\b([0-9a-f]{12})[0-9a-f]{52}\b/g;

const COLUMNS: Column<AuditEntry>[] = [
  { header: "When", narrow: true, cell: ({ at }) => <Moment at={at} /> },
  { header: "Who", cell: ({ user }) => user ?? <span className="muted">unknown</span> },
  { header: "Action", cell: ({ action }) => action.replaceAll("_", " ") },
  {
    header: "Path",
    cell: ({ path }) => <code style={{ display: "block", minWidth: "18ch" }}>{path}</code>,
  },
  {
    header: "Detail",
    cell: ({ detail }) => <span title={detail}>{detail.replace(HASH, "$1")}</span>,
  },
  { header: "From", cell: ({ address }) => address },
  {
    header: "Outcome",
    cell: ({ status }) =>
      status < 400 ? (
        <Badge tone="good">done</Badge>
      ) : (
        <Badge tone="bad">{`${status < 500 ? "refused" : "failed"} ${status}`}</Badge>
      ),
  },
];

export function AuditPage() {
  const settled = route.useSearch();
  const { view, go, move } = useAddress(settled, route.useNavigate());
  const { page = 1, user, text, refused } = settled;
  const filter = { user, text: text?.trim() || undefined, refused };
  const entries = useQuery(accountQueries.audit(page, filter));
  const names = useQuery(accountQueries.users()).data?.map(({ name }) => name) ?? [];
  const filters = (
    <>
      <Checkbox
        size="xs"
        mr={8}
        label="Only refused or failed"
        checked={view.refused ?? false}
        onChange={({ target }) => go({ refused: target.checked || undefined, page: undefined })}
      />
      <NativeSelect
        size="xs"
        aria-label="Filter by person"
        data={[{ value: "", label: "Everyone" }, ...names]}
        value={view.user ?? ""}
        onChange={({ target }) => go({ user: target.value || undefined, page: undefined })}
      />
      <TextInput
        size="xs"
        w={220}
        aria-label="Search"
        placeholder="Action, path, detail or address"
        value={view.text ?? ""}
        onChange={({ target }) => move({ text: target.value || undefined, page: undefined })}
      />
    </>
  );
  return (
    <Page title="Audit log">
      <Panel title="Changes and sign-ins" note="Newest first" actions={filters}>
        <LoadedRows query={entries} page={page} onPage={(page) => go({ page })}>
          {(items) => (
            <DataTable
              label="Audit log"
              rows={items}
              columns={COLUMNS}
              rowKey={({ id }) => id}
              empty={<Empty>No entry matches.</Empty>}
            />
          )}
        </LoadedRows>
      </Panel>
    </Page>
  );
}
