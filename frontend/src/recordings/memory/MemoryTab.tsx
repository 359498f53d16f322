// SPDX-License-Identifier: Apache-2.0
import { useQuery } from "@tanstack/react-query";
import { PAGE_SIZE } from "../../api/queries";
import { formatBytes, formatCount, formatNumber } from "../../format/units";
import { type Column, DataTable } from "../../ui/DataTable";
import { Loaded } from "../../ui/Loaded";
import { Panel } from "../../ui/Panel";
import { atAddress } from "../address";
import { EventLink, useInspection, ViewLink } from "../inspection";
import { recordingQueries } from "../queries";
import type { AddressSpace, Buffer, Region } from "../types";
import { RowName, Scrolling, Workbench } from "../Workbench";
import { BufferTable } from "./BufferTable";
import { HexView } from "./HexView";
import { regionAt } from "./places";

const COLUMNS: Column<Region>[] = [
  { header: "Size", numeric: true, cell: ({ size }) => formatBytes(size) },
  { header: "Access", cell: ({ permissions }) => <code>{permissions}</code> },
  {
    header: "Dumped",
    numeric: true,
    cell: ({ dumped_bytes }) => dumped_bytes > 0 && formatBytes(dumped_bytes),
  },
  { header: "Holds", cell: ({ holds }) => holds.join(", ") },
  {
    header: "Mapped",
    numeric: true,
    cell: ({ mapped_by, unmapped_by }) => (
      <>
        <EventLink index={mapped_by} />
        {unmapped_by !== null && (
          <>
            {" "}
            – <EventLink index={unmapped_by} />
          </>
        )}
      </>
    ),
  },
];

const isSynced = ({ role }: Buffer) => role === "synced";

export function MemoryTab() {
  const space = useQuery(recordingQueries.addressSpace(useInspection().id));
  return <Loaded query={space}>{(space) => <Space space={space} />}</Loaded>;
}

function Space({ space: { total, regions, buffers, peak_bytes } }: { space: AddressSpace }) {
  const { view, go } = useInspection();
  const opening = regions.find(({ dumped_bytes }) => dumped_bytes > 0) ?? regions[0];
  const address = BigInt(view.address ?? opening?.address ?? 0);
  const region = regionAt(regions, address, view.at);
  const page = view.page ?? (region ? Math.floor(regions.indexOf(region) / PAGE_SIZE) + 1 : 1);
  const first: Column<Region> = {
    header: "Region",
    cell: (row) => (
      <ViewLink change={atAddress(row.address, undefined, row.unmapped_by ?? undefined)}>
        <RowName chosen={row === region}>
          <code>{row.address}</code>
        </RowName>
      </ViewLink>
    ),
  };
  const listed = total > regions.length ? `, the first ${formatNumber(regions.length)} listed` : "";
  return (
    <Workbench columns="minmax(0, 1fr) minmax(0, 670px)">
      <Panel
        title="Address space"
        note={`${formatCount(total, "region")}${listed} · at most ${formatBytes(peak_bytes)} mapped at once`}
      >
        <Scrolling compact>
          <BufferTable label="Inputs and outputs" buffers={buffers.filter((it) => !isSynced(it))} />
          <DataTable
            label="Regions"
            rows={regions}
            columns={[first, ...COLUMNS]}
            kept={{ order: { page }, onChange: ({ page = 1 }) => go({ page }) }}
          />
          <BufferTable label="Synced ranges" buffers={buffers.filter(isSynced)} />
        </Scrolling>
      </Panel>
      <HexView address={address} region={region} />
    </Workbench>
  );
}
