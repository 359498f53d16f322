// SPDX-License-Identifier: Apache-2.0
import { Link } from "@tanstack/react-router";
import type { RecordingListing } from "../../api/generated";
import { formatBytes, formatNs, formatNumber } from "../../format/units";
import type { Column } from "../../ui/DataTable";
import { Badge, OriginTag } from "../../ui/labels";
import { Moment } from "../../ui/times";

export const RECORDING_COLUMNS: Column<RecordingListing>[] = [
  {
    header: "Recording",
    cell: ({ id, name, run, damage }) => (
      <>
        <Link to="/recordings/$id" params={{ id }}>
          {name}
        </Link>{" "}
        {run && <Badge tone="muted">run {run.run_id}</Badge>}{" "}
        {damage && <Badge tone="bad">damaged</Badge>}
      </>
    ),
  },
  { header: "Device", cell: ({ summary }) => summary?.device },
  { header: "Format", cell: ({ summary }) => summary?.format },
  { header: "Origin", cell: ({ summary }) => summary && <OriginTag origin={summary.origin} /> },
  {
    header: "Events",
    numeric: true,
    cell: ({ summary }) => summary && formatNumber(summary.events),
  },
  {
    header: "Jobs, requests",
    numeric: true,
    cell: ({ summary }) => summary && formatNumber(summary.jobs + summary.requests),
  },
  {
    header: "Length",
    numeric: true,
    cell: ({ summary }) => summary?.duration_ns != null && formatNs(summary.duration_ns),
  },
  { header: "Size", numeric: true, cell: ({ size }) => formatBytes(size) },
  { header: "Added", cell: ({ created_at }) => <Moment at={created_at} /> },
];
