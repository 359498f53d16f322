// SPDX-License-Identifier: Apache-2.0
import { Anchor } from "@mantine/core";
import type { Measurement, TraceInfo } from "../api/generated";
import { formatNs } from "../format/units";
import { type Column, DataTable } from "../ui/DataTable";
import { Empty } from "../ui/Empty";
import { Loaded } from "../ui/Loaded";
import { Badge, OriginTag } from "../ui/labels";
import { Panel } from "../ui/Panel";
import { usePhaseStats } from "./queries";
import { coverageNote, statColumns } from "./statColumns";
import type { Range } from "./viewport";

type Props = { traceId: number; info: TraceInfo; onZoom: (range: Range) => void };

const durationOf = (row: Measurement) => row.duration_ns;

export function PhaseTable({ traceId, info, onZoom }: Props) {
  const columns: Column<Measurement>[] = [
    {
      header: "Phase",
      sortBy: (row) => row.name ?? undefined,
      cell: (row) => {
        const partial = coverageNote(row.total, durationOf(row));
        return (
          <>
            <Anchor
              component="button"
              inherit
              ta="left"
              onClick={() => onZoom({ start: row.start_ns, end: row.end_ns })}
            >
              {row.name}
            </Anchor>{" "}
            {partial && <Badge tone="warn">{partial}</Badge>}
          </>
        );
      },
    },
    {
      header: "Duration",
      numeric: true,
      sortBy: durationOf,
      cell: (row) => {
        const doubt = row.uncertainty_ns;
        return (
          <span title={doubt ? `Each end is known to ±${formatNs(doubt)}` : undefined}>
            {formatNs(durationOf(row))}
          </span>
        );
      },
    },
    ...statColumns((row: Measurement) => row.total),
  ];
  return (
    <Panel
      title="Phases"
      note="The whole board, timed by the trace's clock"
      actions={<OriginTag origin={info.header.origin} />}
    >
      <Loaded query={usePhaseStats(traceId, info)}>
        {(phases) => (
          <DataTable
            label="Phases"
            rows={phases}
            columns={columns}
            empty={<Empty>No phase has ended in this trace.</Empty>}
          />
        )}
      </Loaded>
    </Panel>
  );
}
