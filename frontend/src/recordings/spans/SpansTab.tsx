// SPDX-License-Identifier: Apache-2.0
import { NativeSelect } from "@mantine/core";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { PAGE_SIZE } from "../../api/queries";
import { formatNs, formatNumber } from "../../format/units";
import { oneOf } from "../../shell/search";
import { type Column, DataTable } from "../../ui/DataTable";
import { Empty } from "../../ui/Empty";
import { Loaded } from "../../ui/Loaded";
import { Tag } from "../../ui/labels";
import { Pager } from "../../ui/Pager";
import { Panel } from "../../ui/Panel";
import { SPAN_KINDS } from "../address";
import { secondsText } from "../events/cells";
import { EventLink, useInspection, ViewLink } from "../inspection";
import { recordingQueries } from "../queries";
import classes from "../recordings.module.css";
import type { Span, Timeline } from "../types";
import { RowName, Scrolling, Workbench } from "../Workbench";
import { SPAN_TITLES, spanName } from "../words";
import { SpanPane } from "./SpanPane";

const TIMES: Column<Span>[] = [
  { header: "Start (s)", numeric: true, cell: ({ start_ns }) => secondsText(start_ns ?? 0) },
  {
    header: "Took",
    numeric: true,
    cell: ({ duration_ns }) => duration_ns !== null && formatNs(duration_ns),
  },
];

export function SpansTab({ lanes }: { lanes: Timeline["lanes"] }) {
  const { id, summary, view, go } = useInspection();
  const job = useQuery({
    ...recordingQueries.span(id, view.span ?? 0),
    enabled: view.span !== undefined,
    placeholderData: keepPreviousData,
  });
  const chosen = view.span === undefined ? undefined : job.data?.span;
  const kind = view.kind ?? chosen?.kind ?? lanes[0]?.kind ?? "job";
  const page = view.page ?? (chosen?.kind === kind ? Math.ceil(chosen.number / PAGE_SIZE) : 1);
  const spans = useQuery(recordingQueries.spans(id, kind, page));

  const columns: Column<Span>[] = [
    {
      header: "Span",
      cell: (span) => (
        <RowName chosen={span.id === view.span}>
          <ViewLink change={{ span: span.id }}>{spanName(span)}</ViewLink>
        </RowName>
      ),
    },
    {
      header: "Label",
      cell: ({ label, unfinished }) => (
        <>
          <code>{label}</code> {unfinished && <Tag>unfinished</Tag>}
        </>
      ),
    },
    ...(summary.duration_ns === null ? [] : TIMES),
    { header: "From", numeric: true, cell: ({ first }) => <EventLink index={first} /> },
    { header: "To", numeric: true, cell: ({ last }) => <EventLink index={last} /> },
  ];
  return (
    <Workbench columns="minmax(0, 6fr) minmax(0, 5fr)">
      <Panel>
        <div className={classes.toolbar}>
          <NativeSelect
            size="xs"
            aria-label="Kind of span"
            data={lanes.map(({ kind, total }) => ({
              value: kind,
              label: `${SPAN_TITLES[kind]} (${formatNumber(total)})`,
            }))}
            value={kind}
            onChange={({ target }) =>
              go({ kind: oneOf(SPAN_KINDS)(target.value), page: undefined, span: undefined })
            }
          />
        </div>
        <Scrolling compact>
          <Loaded query={spans}>
            {({ spans }) => (
              <DataTable
                label={SPAN_TITLES[kind]}
                rows={spans}
                columns={columns}
                rowKey={({ id }) => id}
                empty={<Empty>There are none here.</Empty>}
              />
            )}
          </Loaded>
        </Scrolling>
        {spans.data && (
          <Pager page={page} total={spans.data.total} onChange={(page) => go({ page })} />
        )}
      </Panel>
      {view.span === undefined ? (
        <Panel>
          <Empty>Choose one here or on the timeline, to see how it was set up.</Empty>
        </Panel>
      ) : (
        <SpanPane job={job} />
      )}
    </Workbench>
  );
}
