// SPDX-License-Identifier: Apache-2.0
import type { Quantity, TableViewOutput } from "../api/generated";
import { type Column, DataTable } from "../ui/DataTable";
import { Empty } from "../ui/Empty";
import { OriginTag, QuantityText, Reading } from "../ui/labels";
import { Panel } from "../ui/Panel";

type Row = TableViewOutput["rows"][number];

function isQuantity(cell: Row[number] | undefined): cell is Quantity {
  return typeof cell === "object" && cell !== null;
}

function originsOf(row: Row) {
  return [...new Set(row.filter(isQuantity).map((cell) => cell.origin))];
}

export function TableView({ view }: { view: TableViewOutput }) {
  // Where each row has one origin, a column says it once instead of every cell.
  const originByRow = view.rows.every((row) => originsOf(row).length === 1);
  const columns = view.columns.map(
    (header, index): Column<Row> => ({
      header,
      numeric: view.rows.every((row) => typeof row[index] !== "string") || undefined,
      sortBy: ({ [index]: cell }) => (isQuantity(cell) ? cell.value : (cell ?? undefined)),
      cell: ({ [index]: cell }) => {
        if (!isQuantity(cell)) return cell ?? <span className="muted">none</span>;
        if (originByRow) return <Reading value={cell.value} unit={cell.unit} />;
        return <QuantityText quantity={cell} />;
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
