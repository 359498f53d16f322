// SPDX-License-Identifier: Apache-2.0
import {
  functionalUpdate,
  getCoreRowModel,
  getPaginationRowModel,
  getSortedRowModel,
  useReactTable,
} from "@tanstack/react-table";
import { Fragment, type ReactNode, useMemo, useState } from "react";
import { PAGE_SIZE } from "../api/queries";
import classes from "./DataTable.module.css";
import { Pager } from "./Pager";

export type Column<T> = {
  header: string;
  cell: (row: T) => ReactNode;
  /** Lets the user sort by this column. Leave it out where the server pages the rows. */
  sortBy?: (row: T) => string | number | undefined;
  numeric?: boolean;
  /** As narrow as its cells allow. */
  narrow?: boolean;
  /** What stands in the cell's place, if anything. It spans neighbours that share the function. */
  instead?: (row: T) => ReactNode;
};

/** How a table is sorted, by a column's header, and which of its pages is shown. */
type Order = { sort?: string; descending?: boolean; page?: number };

type Props<T> = {
  label: string;
  rows: T[];
  columns: Column<T>[];
  rowKey?: (row: T) => string | number;
  /** What is shown beneath a row, if anything. */
  detail?: (row: T) => ReactNode;
  /** Stands in for the table when there are no rows. */
  empty?: ReactNode;
  /** For a page that keeps the order in its address. */
  kept?: { order: Order; onChange: (order: Order) => void };
};

const SORT_NAMES = { asc: "ascending", desc: "descending" } as const;

export function DataTable<T>({ label, rows, columns, rowKey, detail, empty, kept }: Props<T>) {
  const [own, setOwn] = useState<Order>({});
  const { sort, descending, page: wantedPage = 1 } = kept?.order ?? own;
  const setOrder = kept?.onChange ?? setOwn;
  const sorted = columns.findIndex(({ header, sortBy }) => sortBy && header === sort);
  const sorting = useMemo(
    () => (sorted < 0 ? [] : [{ id: String(sorted), desc: !!descending }]),
    [sorted, descending],
  );
  const page = Math.min(wantedPage, Math.ceil(rows.length / PAGE_SIZE) || 1);
  const table = useReactTable<T>({
    data: rows,
    columns: columns.map(({ sortBy }, index) => ({ id: String(index), accessorFn: sortBy })),
    state: { sorting, pagination: { pageIndex: page - 1, pageSize: PAGE_SIZE } },
    enableMultiSort: false,
    onSortingChange(update) {
      const [by] = functionalUpdate(update, sorting);
      const sort = by && columns[Number(by.id)]?.header;
      setOrder({ sort, descending: by?.desc || undefined, page: undefined });
    },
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
                    data-narrow={columns[index]?.narrow}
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
            {table.getRowModel().rows.map(({ id, original }) => {
              const more = detail?.(original);
              return (
                <Fragment key={id}>
                  <tr>{cellsOf(original, columns)}</tr>
                  {more && (
                    <tr className={classes.detail}>
                      <td colSpan={columns.length}>{more}</td>
                    </tr>
                  )}
                </Fragment>
              );
            })}
          </tbody>
        </table>
      </div>
      <Pager
        page={page}
        total={rows.length}
        onChange={(page) => setOrder({ sort, descending, page })}
      />
    </>
  );
}

function cellsOf<T>(row: T, columns: Column<T>[]): ReactNode[] {
  return columns.map(({ cell, numeric, narrow, instead }, index) => {
    const key = String(index);
    const standIn = instead?.(row);
    if (!standIn) {
      return (
        <td key={key} data-numeric={numeric} data-narrow={narrow}>
          {cell(row)}
        </td>
      );
    }
    if (columns[index - 1]?.instead === instead) return null;
    const next = columns.findIndex((other, at) => at > index && other.instead !== instead);
    return (
      <td key={key} colSpan={(next < 0 ? columns.length : next) - index}>
        {standIn}
      </td>
    );
  });
}
