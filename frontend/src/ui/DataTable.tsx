// SPDX-License-Identifier: Apache-2.0
import {
  getCoreRowModel,
  getPaginationRowModel,
  getSortedRowModel,
  useReactTable,
} from "@tanstack/react-table";
import { type ReactNode, useState } from "react";
import { PAGE_SIZE } from "../api/queries";
import classes from "./DataTable.module.css";
import { Pager } from "./Pager";

export type Column<T> = {
  header: string;
  cell: (row: T) => ReactNode;
  /** Lets the user sort by this column. Leave it out where the server pages the rows. */
  sortBy?: (row: T) => string | number | undefined;
  numeric?: boolean;
};

type Props<T> = {
  label: string;
  rows: T[];
  columns: Column<T>[];
  rowKey?: (row: T) => string | number;
  /** Stands in for the table when there are no rows. */
  empty?: ReactNode;
};

const SORT_NAMES = { asc: "ascending", desc: "descending" } as const;

export function DataTable<T>({ label, rows, columns, rowKey, empty }: Props<T>) {
  const [wantedPage, setPage] = useState(1);
  const page = Math.min(wantedPage, Math.ceil(rows.length / PAGE_SIZE) || 1);
  const table = useReactTable<T>({
    data: rows,
    columns: columns.map(({ sortBy }, index) => ({ id: String(index), accessorFn: sortBy })),
    state: { pagination: { pageIndex: page - 1, pageSize: PAGE_SIZE } },
    autoResetAll: false,
    getRowId: rowKey && ((row) => String(rowKey(row))),
    getCoreRowModel: getCoreRowModel(),
    getSortedRowModel: getSortedRowModel(),
    getPaginationRowModel: getPaginationRowModel(),
  });
  if (rows.length === 0) return empty;
  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <div className={classes.scroller} tabIndex={0}>
        <table aria-label={label} className={classes.table}>
          <thead>
            <tr>
              {table.getAllColumns().map((column, index) => {
                const sorted = column.getIsSorted();
                return (
                  <th
                    key={column.id}
                    scope="col"
                    data-numeric={columns[index]?.numeric}
                    aria-sort={sorted ? SORT_NAMES[sorted] : undefined}
                  >
                    {column.getCanSort() ? (
                      <button
                        type="button"
                        className={classes.sorter}
                        onClick={column.getToggleSortingHandler()}
                      >
                        {columns[index]?.header}
                      </button>
                    ) : (
                      columns[index]?.header
                    )}
                  </th>
                );
              })}
            </tr>
          </thead>
          <tbody>
            {table.getRowModel().rows.map((row) => (
              <tr key={row.id}>
                {row.getAllCells().map(({ id }, index) => (
                  <td key={id} data-numeric={columns[index]?.numeric}>
                    {columns[index]?.cell(row.original)}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <Pager page={page} total={rows.length} onChange={setPage} />
    </>
  );
}
