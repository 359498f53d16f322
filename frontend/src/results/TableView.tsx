// SPDX-License-Identifier: Apache-2.0
import type { Artifact, Quantity, TableViewOutput } from "../api/generated";
import { type Column, DataTable } from "../ui/DataTable";
import { Empty } from "../ui/Empty";
import { OriginTag, QuantityText, Reading } from "../ui/labels";
import { Panel } from "../ui/Panel";
import { KeptRecording } from "./KeptRecording";

type Row = TableViewOutput["rows"][number];

function isQuantity(cell: Row[number] | undefined): cell is Quantity {
  return typeof cell === "object" && cell !== null;
}

function originsOf(row: Row) {
  return [...new Set(row.filter(isQuantity).map((cell) => cell.origin))];
}

export function cellContent(cell: Row[number] | undefined) {
  if (isQuantity(cell)) return <QuantityText quantity={cell} />;
  return cell ?? <span className="muted">none</span>;
}

type Props = {
  view: TableViewOutput;
  /** Of the attempt that kept the view. */
  artifacts?: Artifact[];
};

export function TableView({ view, artifacts = [] }: Props) {
  // Where each row has one origin, a column says it once instead of every cell.
  const originByRow = view.rows.every((row) => originsOf(row).length === 1);
  const columns = view.columns.map(
    (header, index): Column<Row> => ({
      header,
      numeric: view.rows.every((row) => typeof row[index] !== "string") || undefined,
      sortBy: ({ [index]: cell }) => (isQuantity(cell) ? cell.value : (cell ?? undefined)),
      cell: ({ [index]: cell }) => {
        if (view.of_recordings && index === 0 && typeof cell === "string") {
          return (
            <KeptRecording name={cell} artifacts={artifacts} search={{ tab: "soundness" }}>
              {cell}
            </KeptRecording>
          );
        }
        if (isQuantity(cell) && originByRow) return <Reading value={cell.value} unit={cell.unit} />;
        return cellContent(cell);
      },
    }),
  );
  if (originByRow) {
    columns.push({
      header: "Origin",
      cell: (row) => originsOf(row).map((origin) => <OriginTag key={origin} origin={origin} />),
    });
  }
  return (
    <Panel title={view.title} note={view.note}>
      <DataTable
        label={view.title}
        rows={view.rows}
        columns={columns}
        empty={<Empty>This table has no rows.</Empty>}
      />
    </Panel>
  );
}
