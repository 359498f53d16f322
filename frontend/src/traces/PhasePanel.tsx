// SPDX-License-Identifier: Apache-2.0
import { Crosshair } from "lucide-react";
import { useState } from "react";
import type { Measurement, TraceHeader } from "../api/generated";
import { formatNs, formatNumber } from "../format/units";
import { formatTime } from "../timeline/ticks";
import { IconButton } from "../ui/buttons";
import { type Column, DataTable } from "../ui/DataTable";
import { Empty } from "../ui/Empty";
import { LoadedFigures } from "../ui/LoadedFigures";
import { OriginTag } from "../ui/labels";
import { Opener } from "../ui/Opener";
import { Pager } from "../ui/Pager";
import { Panel } from "../ui/Panel";
import { Caveats, figureColumns, wholeBoard } from "./figureColumns";
import { figuresFor } from "./figures";
import { type Gauge, useOccurrences, usePhaseFigures } from "./queries";
import { RailTable } from "./RailTable";
import classes from "./traces.module.css";

type Visit = (found: Measurement) => void;

type Props = {
  gauge: Gauge;
  opened: string | undefined;
  onOpen: (name: string | undefined) => void;
  onVisit: Visit;
};

/** The phases of each name together. One name opens to its rails and its occurrences. */
export function PhasePanel({ gauge, opened, onOpen, onVisit }: Props) {
  const { header } = gauge.info;
  const measured = usePhaseFigures(gauge);
  const idle = measured.data?.[0]?.idle;
  const columns: Column<Measurement>[] = [
    {
      header: "Phase",
      sortBy: (found) => found.name ?? undefined,
      cell: ({ name }) => (
        <Opener
          opened={name === opened}
          onClick={() => onOpen(name === opened ? undefined : (name ?? undefined))}
        >
          {name}
        </Opener>
      ),
    },
    counted("Count", (found) => found.phases),
    ...phaseColumns(header, !!idle, onVisit, (found) => `Go to ${found.name}`),
  ];
  return (
    <Panel
      title="Phases"
      note={
        <>
          <OriginTag origin={header.origin} />
          &ensp;The whole board. The energy of each operation is the median over the occurrences
        </>
      }
    >
      <LoadedFigures query={measured}>
        {(phases) => (
          <>
            <DataTable
              label="Phases"
              rows={phases}
              columns={columns}
              rowKey={({ name }) => name ?? ""}
              detail={(found) =>
                found.name === opened && <Detail gauge={gauge} found={found} onVisit={onVisit} />
              }
              empty={<Empty>No phase has ended in this trace.</Empty>}
            />
            <Caveats idle={idle} warnings={warningsOf(phases)} />
          </>
        )}
      </LoadedFigures>
    </Panel>
  );
}

/** Each is given once, with the first few of the phases that it concerns. */
function warningsOf(phases: Measurement[]): string[] {
  return [...new Set(phases.flatMap(({ warnings }) => warnings))].map((warning) => {
    const names = phases.filter(({ warnings }) => warnings.includes(warning)).map((p) => p.name);
    return `${names.slice(0, 3).join(", ")}${names.length > 3 ? " and others" : ""}: ${warning}`;
  });
}

function counted(header: string, count: (found: Measurement) => number): Column<Measurement> {
  return { header, numeric: true, sortBy: count, cell: (found) => formatNumber(count(found)) };
}

function phaseColumns(
  header: TraceHeader,
  net: boolean,
  onVisit: Visit,
  visitLabel: (found: Measurement) => string,
): Column<Measurement>[] {
  const figures = figuresFor(header, { net, perOperation: true, electrical: false });
  return [
    counted("Operations", (found) => found.operations),
    {
      header: "Duration",
      numeric: true,
      sortBy: (found) => found.duration_ns,
      cell: ({ duration_ns, uncertainty_ns: doubt }) => (
        <span title={doubt ? `Each end is known to ±${formatNs(doubt)}` : undefined}>
          {formatNs(duration_ns)}
        </span>
      ),
    },
    ...figureColumns(figures, (found: Measurement) => wholeBoard(header, found)),
    {
      header: "Go to",
      narrow: true,
      cell: (found) => (
        <IconButton label={visitLabel(found)} onClick={() => onVisit(found)}>
          <Crosshair />
        </IconButton>
      ),
    },
  ];
}

function Detail({ gauge, found, onVisit }: { gauge: Gauge; found: Measurement; onVisit: Visit }) {
  const { header } = gauge.info;
  const [page, setPage] = useState(1);
  const occurrences = useOccurrences(gauge, found.name ?? "", page);
  const start = ({ start_ns }: Measurement) => formatTime(start_ns, 1000);
  const columns = [
    { header: "Start", cell: start },
    ...phaseColumns(header, !!found.idle, onVisit, (one) => `Go to ${start(one)}`),
  ].map((column) => ({ ...column, sortBy: undefined }));
  return (
    <div className={classes.detail}>
      <Panel title="By rail">
        <RailTable label="By rail" header={header} found={found} />
      </Panel>
      <Panel title="Occurrences" note="In order of start">
        <LoadedFigures query={occurrences}>
          {({ items, total }) => (
            <>
              <DataTable label="Occurrences" rows={items} columns={columns} />
              <Pager page={page} total={total} onChange={setPage} />
            </>
          )}
        </LoadedFigures>
      </Panel>
    </div>
  );
}
