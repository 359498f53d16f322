// SPDX-License-Identifier: Apache-2.0
import { useNavigate, useSearch } from "@tanstack/react-router";
import type { Pivot } from "../api/generated";
import type { Place } from "./words";

function placeOf({ rows, columns }: Pivot, path: string[]): Place {
  const find = (among: string[][], wanted: string[]) =>
    among.findIndex((values) => JSON.stringify(values) === JSON.stringify(wanted));
  const depth = rows.factors.length;
  return [find(rows.values, path.slice(0, depth)), find(columns.values, path.slice(depth))];
}

/** Cells are kept in the URL by their headings, since new runs may move them. */
export function useOpenCells(name: string | undefined, pivot: Pivot) {
  const { cells, of } = useSearch({ strict: false });
  const navigate = useNavigate();
  const keep = (change: { cells?: string[][]; of?: string }) =>
    navigate({ to: ".", search: (search) => ({ ...search, ...change }), resetScroll: false });
  const pathOf = ([row, column]: Place) => [
    ...(pivot.rows.values[row] ?? []),
    ...(pivot.columns.values[column] ?? []),
  ];
  const found = (of === name && cells?.map((path) => placeOf(pivot, path))) || [];
  return {
    places: found.length > 0 && !found.flat().includes(-1) ? found : undefined,
    open: (places: Place[]) => keep({ cells: places.map(pathOf), of: name }),
    close: () => keep({ cells: undefined, of: undefined }),
  };
}
