// SPDX-License-Identifier: Apache-2.0
import { Link } from "@tanstack/react-router";
import type { IncludedRecording } from "../api/generated";
import { type Column, DataTable } from "../ui/DataTable";
import { Panel } from "../ui/Panel";

const COLUMNS: Column<IncludedRecording>[] = [
  {
    header: "Recording",
    cell: ({ id, name }) => (
      <Link to="/recordings/$id" params={{ id }}>
        {name}
      </Link>
    ),
  },
  { header: "SHA-256", cell: ({ sha256 }) => <code>{sha256}</code> },
];

export function IncludedRecordings({ recordings }: { recordings: IncludedRecording[] }) {
  if (recordings.length === 0) return null;
  return (
    <Panel title="Recordings built in">
      <DataTable
        label="Recordings built in"
        rows={recordings}
        columns={COLUMNS}
        rowKey={({ id }) => id}
      />
    </Panel>
  );
}
