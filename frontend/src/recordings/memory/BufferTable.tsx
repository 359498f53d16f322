// SPDX-License-Identifier: Apache-2.0
import { formatBytes } from "../../format/units";
import { type Column, DataTable } from "../../ui/DataTable";
import { atAddress } from "../address";
import { ViewLink } from "../inspection";
import type { Buffer } from "../types";

const COLUMNS: Column<Buffer>[] = [
  { header: "Buffer", cell: ({ name }) => name },
  { header: "Role", cell: ({ role }) => role },
  {
    header: "Address",
    cell: ({ address, size }) =>
      address ? (
        <ViewLink change={atAddress(address, size ?? undefined)}>
          <code>{address}</code>
        </ViewLink>
      ) : (
        <span className="muted">not fixed</span>
      ),
  },
  {
    header: "Size",
    numeric: true,
    cell: ({ size }) => (size === null ? "by the parameters" : formatBytes(size)),
  },
];

export function BufferTable({ label, buffers }: { label: string; buffers: Buffer[] }) {
  return <DataTable label={label} rows={buffers} columns={COLUMNS} />;
}
