// SPDX-License-Identifier: Apache-2.0
import type { Cell } from "../api/generated";

export const COUNTS = "counts";
export const BASELINE = "baseline";

/** A run, and what it is to the cells: COUNTS, BASELINE, or the reason why it is left out. */
export type Member = { id: number; part: string };

/** In order of their ids, so that a run keeps its place when it is excluded. The baseline's follow. */
export function membersOf(cells: Cell[]): Member[] {
  const own = new Map<number, string>();
  for (const { left_out } of cells) {
    for (const [reason, ids] of Object.entries(left_out)) for (const id of ids) own.set(id, reason);
  }
  for (const { runs } of cells) for (const id of runs) own.set(id, COUNTS);
  const others = new Set(
    cells.flatMap(({ baseline_runs }) => baseline_runs).filter((id) => !own.has(id)),
  );
  return [
    ...[...own].sort(([a], [b]) => a - b).map(([id, part]) => ({ id, part })),
    ...[...others].map((id) => ({ id, part: BASELINE })),
  ];
}
