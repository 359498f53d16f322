// SPDX-License-Identifier: Apache-2.0
import { Group } from "@mantine/core";
import { ArrowUpToLine, X } from "lucide-react";
import { formatNs, formatNumber } from "../format/units";
import type { Navigator } from "../timeline/navigator";
import { SelectionBar } from "../timeline/SelectionBar";
import { spanOf } from "../timeline/viewport";
import { Caveats } from "../traces/figureColumns";
import { IconButton } from "../ui/buttons";
import { type Column, DataTable } from "../ui/DataTable";
import { Empty } from "../ui/Empty";
import { LoadedFigures } from "../ui/LoadedFigures";
import { Panel } from "../ui/Panel";
import { type Compared, comparedOf, differenceColumns, TraceName, warningsOf } from "./differences";
import { sharedPart } from "./lineup";
import { type Lineup, useDifferences } from "./queries";

const TRACE: Column<Compared> = { header: "Trace", cell: (row) => <TraceName {...row} /> };

type Props = { lineup: Lineup; navigator: Navigator; onReorder: (traces: number[]) => void };

/** Over the selection, or else over as much of the view as every trace covers. */
export function RangeDifferences({ lineup, navigator, onReorder }: Props) {
  const { members } = lineup;
  const { selection, range: visible } = navigator;
  const range = selection ?? sharedPart(visible, members) ?? visible;
  const differences = useDifferences(lineup, range);
  const cut = !selection && spanOf(range) < spanOf(visible);
  const title = selection ? "Selection" : "Visible range";
  const without = (id: number) =>
    members.map(({ trace }) => trace.id).filter((kept) => kept !== id);
  const columns: Column<Compared>[] = [
    TRACE,
    ...differenceColumns(members, false),
    {
      header: "Actions",
      narrow: true,
      cell: ({ trace_id: id, position }) => (
        <Group gap={2} wrap="nowrap" justify="flex-end">
          {position > 0 && (
            <IconButton
              label={`Make trace ${id} the baseline`}
              onClick={() => onReorder([id, ...without(id)])}
            >
              <ArrowUpToLine />
            </IconButton>
          )}
          <IconButton label={`Take trace ${id} out`} onClick={() => onReorder(without(id))}>
            <X />
          </IconButton>
        </Group>
      ),
    },
  ];
  return (
    <Panel
      title={title}
      note={
        cut
          ? `The ${formatNs(spanOf(range))} of it that every trace covers`
          : formatNs(spanOf(range))
      }
      actions={<SelectionBar navigator={{ ...navigator, range }} />}
    >
      <LoadedFigures query={differences}>
        {(found) => (
          <>
            <DataTable label={title} rows={comparedOf(members, found)} columns={columns} />
            <Caveats warnings={warningsOf(comparedOf(members, found))} />
          </>
        )}
      </LoadedFigures>
    </Panel>
  );
}

export function PhaseDifferences({ lineup: { members, phases } }: { lineup: Lineup }) {
  const rows = phases.flatMap(({ traces }) => comparedOf(members, traces));
  const counted = (header: string, count: (row: Compared) => number): Column<Compared> => ({
    header,
    numeric: true,
    cell: (row) => formatNumber(count(row)),
  });
  const columns: Column<Compared>[] = [
    {
      header: "Phase",
      cell: ({ position, measurement: { name } }) =>
        position === 0 ? <b>{name}</b> : <span className="muted">{name}</span>,
    },
    TRACE,
    counted("Count", ({ measurement }) => measurement.phases),
    counted("Operations", ({ measurement }) => measurement.operations),
    {
      header: "Duration",
      numeric: true,
      cell: ({ measurement }) => formatNs(measurement.duration_ns),
    },
    ...differenceColumns(members, true),
  ];
  return (
    <Panel title="Phases" note="Those that every trace has, each over its own time in each trace">
      <DataTable
        label="Phases"
        rows={rows}
        columns={columns}
        empty={<Empty>These traces have no phase in common.</Empty>}
      />
      <Caveats warnings={warningsOf(rows)} />
    </Panel>
  );
}
