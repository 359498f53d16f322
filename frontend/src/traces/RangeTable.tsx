// SPDX-License-Identifier: Apache-2.0
import type { Measurement, RailFigures } from "../api/generated";
import { formatCount, formatNs } from "../format/units";
import { type Column, DataTable } from "../ui/DataTable";
import { Loaded } from "../ui/Loaded";
import { Badge, OriginTag } from "../ui/labels";
import { Panel } from "../ui/Panel";
import { useWindowStats } from "./queries";
import { coverageNote, statColumns } from "./statColumns";
import type { Range } from "./viewport";

/** Exact figures, from the samples and not from the drawing. */
export function RangeTable({ traceId, range }: { traceId: number; range: Range }) {
  const measured = useWindowStats(traceId, range);
  const stats = measured.data;
  return (
    <Panel
      title="Visible range"
      note={
        stats &&
        `${formatNs(stats.end_ns - stats.start_ns)}, ${formatCount(stats.samples, "sample")}`
      }
      actions={stats && <OriginTag origin={stats.origin} />}
    >
      <Loaded query={measured}>{(stats) => <Rails stats={stats} />}</Loaded>
    </Panel>
  );
}

function Rails({ stats }: { stats: Measurement }) {
  const columns: Column<RailFigures>[] = [
    {
      header: "Rail",
      cell: (rail) => {
        const partial = coverageNote(rail, stats.end_ns - stats.start_ns);
        return (
          <>
            {rail.rail} {partial && <Badge tone="warn">{partial}</Badge>}
          </>
        );
      },
    },
    ...statColumns((rail: RailFigures) => rail),
  ];
  const total = stats.rails.length > 1 ? [{ ...stats.total, rail: "Total" }] : [];
  return <DataTable label="Visible range" rows={[...total, ...stats.rails]} columns={columns} />;
}
