// SPDX-License-Identifier: Apache-2.0
import type { Figures } from "../api/generated";
import type { Column } from "../ui/DataTable";
import { Reading } from "../ui/labels";

const FIGURES = [
  ["Energy", "energy_j", "J"],
  ["Mean power", "mean_power_w", "W"],
  ["Peak power", "peak_power_w", "W"],
] as const;

export function statColumns<T>(statsOf: (row: T) => Figures): Column<T>[] {
  return FIGURES.map(([header, key, unit]) => ({
    header,
    numeric: true,
    sortBy: (row) => statsOf(row)[key] ?? undefined,
    cell: (row) => <Reading value={statsOf(row)[key]} unit={unit} />,
  }));
}

/** Says so when figures stand on only part of their range. */
export function coverageNote(stats: Figures, durationNs: number): string | null {
  if (stats.covered_ns >= durationNs) return null;
  return `${Math.floor((1000 * stats.covered_ns) / durationNs) / 10}% has readings`;
}
