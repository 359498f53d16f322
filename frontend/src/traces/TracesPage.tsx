// SPDX-License-Identifier: Apache-2.0
import { Button, Group, NativeSelect } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { getRouteApi, Link } from "@tanstack/react-router";
import { Upload } from "lucide-react";
import { MemberLink } from "../accounts/MemberLink";
import type { TraceListing } from "../api/generated";
import { formatBytes, formatNs, formatNumber } from "../format/units";
import { choiceColumn, OverlayChosen } from "../overlays/buttons";
import { oneOf } from "../shell/search";
import { useAddress } from "../shell/useAddress";
import { type Column, DataTable } from "../ui/DataTable";
import { Empty } from "../ui/Empty";
import { LoadedRows } from "../ui/LoadedRows";
import { Badge, OriginTag } from "../ui/labels";
import { Page } from "../ui/Page";
import { Panel } from "../ui/Panel";
import { Moment } from "../ui/times";
import { ImportActions } from "./ImportActions";
import { settingsOf, titleOf } from "./names";
import { traceQueries } from "./queries";

const route = getRouteApi("/lab/traces");

const COLUMNS: Column<TraceListing>[] = [
  { header: "Id", narrow: true, numeric: true, cell: ({ id }) => id },
  {
    header: "Trace",
    cell: (trace) => (
      <>
        <Link to="/traces/$id" params={{ id: trace.id }}>
          {titleOf(trace)}
        </Link>{" "}
        {trace.live && <Badge tone="busy">live</Badge>}
      </>
    ),
  },
  {
    header: "Campaign",
    cell: (trace) =>
      trace.run && (
        <>
          <Link to="/campaigns/$id" params={{ id: trace.run.campaign_id }}>
            {trace.run.campaign_name}
          </Link>
          <div className="muted">{settingsOf(trace)}</div>
        </>
      ),
  },
  {
    header: "Origin",
    cell: ({ origin }) =>
      origin ? <OriginTag origin={origin} /> : <span className="muted">no samples</span>,
  },
  {
    header: "Length",
    numeric: true,
    cell: ({ duration_s, live }) => !live && duration_s !== null && formatNs(duration_s * 1e9),
  },
  {
    header: "Samples",
    numeric: true,
    cell: ({ samples, live }) => !live && samples !== null && formatNumber(samples),
  },
  { header: "Size", numeric: true, cell: ({ size, live }) => !live && formatBytes(size) },
  { header: "Added", cell: ({ created_at }) => <Moment at={created_at} /> },
];

export function TracesPage() {
  const navigate = route.useNavigate();
  const { view, go, move } = useAddress(route.useSearch(), navigate);
  const { page = 1, only, chosen = [] } = view;
  const traces = useQuery(traceQueries.list(page, only && only === "imports"));
  const choose = (ids: number[]) => move({ chosen: ids.length > 0 ? ids : undefined });

  const columns: Column<TraceListing>[] = [
    choiceColumn("Overlay", chosen, choose, titleOf, ({ origin, live }) => origin !== null || live),
    ...COLUMNS,
    {
      header: "Actions",
      narrow: true,
      cell: (trace) =>
        !trace.run && (
          <Group gap={6} wrap="nowrap">
            <ImportActions
              inRow
              trace={trace}
              onDeleted={() => choose(chosen.filter((id) => id !== trace.id))}
            />
          </Group>
        ),
    },
  ];
  const importing = (
    <MemberLink to="/traces/import" leftSection={<Upload />}>
      Import a file
    </MemberLink>
  );
  const empty =
    only || page > 1 ? (
      <Empty
        action={
          <Button variant="default" onClick={() => go({ only: undefined, page: undefined })}>
            Show all traces
          </Button>
        }
      >
        No trace matches.
      </Empty>
    ) : (
      <Empty action={importing}>
        Each run on a board with a meter leaves a trace here. You can also import a meter's file.
      </Empty>
    );
  return (
    <Page title="Traces" actions={importing}>
      <Panel
        title="Runs' traces and imports"
        note="Newest first"
        actions={
          <>
            <OverlayChosen
              chosen={chosen}
              onClear={() => choose([])}
              onOverlay={() => navigate({ to: "/traces/overlay", search: { traces: chosen } })}
            />
            <NativeSelect
              size="xs"
              aria-label="Filter by kind"
              data={[
                { value: "", label: "Every trace" },
                { value: "runs", label: "From runs" },
                { value: "imports", label: "Imports" },
              ]}
              value={only ?? ""}
              onChange={({ target }) =>
                go({ only: oneOf(["runs", "imports"])(target.value), page: undefined })
              }
            />
          </>
        }
      >
        <LoadedRows query={traces} page={page} onPage={(page) => go({ page })}>
          {(items) => (
            <DataTable
              label="Traces"
              rows={items}
              columns={columns}
              rowKey={({ id }) => id}
              empty={empty}
            />
          )}
        </LoadedRows>
      </Panel>
    </Page>
  );
}
