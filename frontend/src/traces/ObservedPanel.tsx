// SPDX-License-Identifier: Apache-2.0
import { Link } from "@tanstack/react-router";
import type { Measurement } from "../api/generated";
import type { Navigator } from "../timeline/navigator";
import { type Column, DataTable } from "../ui/DataTable";
import { LoadedFigures } from "../ui/LoadedFigures";
import { Badge, OriginTag } from "../ui/labels";
import { Panel } from "../ui/Panel";
import { type Observed, railOf } from "./companions";
import { figureColumns, wholeBoard } from "./figureColumns";
import { coverageNote, figuresFor } from "./figures";
import { useWindows } from "./queries";

type Row = Observed & { found: Measurement };

const PLAIN = { net: false, perOperation: false, electrical: true };

/** Each observed series over the range of the table above it. */
export function ObservedPanel(props: { observed: Observed[]; navigator: Navigator }) {
  const { observed, navigator } = props;
  const ids = observed.map(({ id }) => id);
  const measured = useWindows(ids, navigator.selection ?? navigator.range);
  const figures = observed[0] ? figuresFor(observed[0].info.header, PLAIN) : [];
  const columns: Column<Row>[] = [
    {
      header: "Series",
      cell: ({ id, name }) => (
        <Link to="/traces/$id" params={{ id }}>
          {name}
        </Link>
      ),
    },
    { header: "Rail", cell: railOf },
    {
      header: "Origin",
      cell({ found }) {
        const partial = coverageNote(found.total, found);
        return (
          <>
            <OriginTag origin={found.origin} /> {partial && <Badge tone="warn">{partial}</Badge>}
          </>
        );
      },
    },
    ...figureColumns(figures, ({ info, found }: Row) => wholeBoard(info.header, found)),
  ];
  const where = navigator.selection ? "selection" : "visible range";
  return (
    <Panel
      title="Observed power"
      note={`As software saw it, in the ${where}. It is no part of the board's figures`}
    >
      <LoadedFigures query={measured}>
        {(windows) => (
          <DataTable
            label="Observed power"
            rows={observed.flatMap((series) => {
              const found = windows.get(series.id);
              return found ? [{ ...series, found }] : [];
            })}
            columns={columns}
          />
        )}
      </LoadedFigures>
    </Panel>
  );
}
