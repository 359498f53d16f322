// SPDX-License-Identifier: Apache-2.0
import type { Measurement, TraceHeader } from "../api/generated";
import { type Column, DataTable } from "../ui/DataTable";
import { Badge, Tag } from "../ui/labels";
import { figureColumns, type Row } from "./figureColumns";
import { coverageNote, figuresFor } from "./figures";

type Props = { label: string; header: TraceHeader; found: Measurement };

/** One measurement, rail by rail, under the whole board. */
export function RailTable({ label, header, found }: Props) {
  const rails = found.rails
    .map((figures) => ({ figures, rail: figures.rail }))
    .sort((a, b) => Number(b.rail === header.total_rail) - Number(a.rail === header.total_rail));
  const summed = rails.length > 1 && !header.total_rail;
  const rows: Row[] = [...(summed ? [{ figures: found.total }] : []), ...rails].map(
    (row, position) => ({
      ...row,
      header,
      refusal: found.refusal && (position === 0 ? found.refusal : "Withheld for the same reason."),
    }),
  );
  const figures = figuresFor(header, {
    net: found.idle !== null,
    perOperation: found.operations > 1,
    electrical: true,
  });
  const columns: Column<Row>[] = [
    {
      header: "Rail",
      cell({ rail, figures }) {
        const partial = coverageNote(figures, found);
        return (
          <>
            {rail ?? "Total"}{" "}
            {rails.length > 1 && rail === header.total_rail && (
              <Tag title="It includes the other rails, which are never added to it">total</Tag>
            )}{" "}
            {partial && <Badge tone="warn">{partial}</Badge>}
          </>
        );
      },
    },
    ...figureColumns(figures, (row: Row) => row),
  ];
  return <DataTable label={label} rows={rows} columns={columns} />;
}
