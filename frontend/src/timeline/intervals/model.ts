// SPDX-License-Identifier: Apache-2.0
/** Lanes of labelled intervals, and what they hold in a range of time. */
import type { IntervalLane, LaneRow, Lanes } from "../../api/generated";
import { SERIES_COLORS } from "../../ui/palette";
import type { Range } from "../viewport";

/** The labels that take the most time each have a colour, and the others share the last. */
export const LABEL_COLORS = [...SERIES_COLORS, "lime", "grape", "gray"];
const OTHERS = LABEL_COLORS.length - 1;

export type Intervals = Omit<Lanes, "lanes"> & {
  lanes: (IntervalLane & { key: string })[];
  /** The labels that have a colour of their own, in the order of the colours. */
  colored: number[];
  /** Each label's position in LABEL_COLORS. */
  colorOf: Uint8Array;
};

export function intervalsOf(found: Lanes): Intervals {
  const rows = found.lanes.flatMap((lane) => lane.rows);
  const { shares } = contentOf(rows, { start: -Infinity, end: Infinity });
  const colored = shares.slice(0, OTHERS).map(({ label }) => label);
  const colorOf = new Uint8Array(found.labels.length).fill(OTHERS);
  colored.forEach((label, color) => {
    colorOf[label] = color;
  });
  const lanes = found.lanes.map((lane) => ({ ...lane, key: `${lane.name}.intervals` }));
  return { ...found, lanes, colored, colorOf };
}

function firstWhere(count: number, holds: (index: number) => boolean): number {
  let [low, high] = [0, count];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (holds(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** Calls `take` for each interval that has time in a range, or that has none and lies in it. */
export function eachIn(
  { starts_ns: starts, ends_ns: ends, labels }: LaneRow,
  { start, end }: Range,
  take: (start: number, end: number, label: number) => void,
): void {
  const reaches = (at: number) => (ends[at] as number) > start || (starts[at] as number) >= start;
  for (let at = firstWhere(starts.length, reaches); (starts[at] ?? end) < end; at++) {
    take(starts[at] as number, ends[at] as number, labels[at] as number);
  }
}

export type Share = { label: number; ns: number };

export type Content = {
  count: number;
  /** Each label's time inside the range, the longest first. */
  shares: Share[];
};

export function contentOf(rows: LaneRow[], range: Range): Content {
  const times = new Map<number, number>();
  let count = 0;
  for (const row of rows) {
    eachIn(row, range, (start, end, label) => {
      const inside = Math.min(end, range.end) - Math.max(start, range.start);
      times.set(label, (times.get(label) ?? 0) + inside);
      count++;
    });
  }
  const shares = Array.from(times, ([label, ns]) => ({ label, ns }));
  return { count, shares: shares.sort((a, b) => b.ns - a.ns || a.label - b.label) };
}

/** From the first start to the last end, or null if there are no intervals. */
export function extentOf({ lanes }: Intervals): Range | null {
  const rows = lanes.flatMap((lane) => lane.rows);
  const start = Math.min(...rows.flatMap((row) => row.starts_ns[0] ?? []));
  const end = Math.max(...rows.flatMap((row) => row.ends_ns.at(-1) ?? []));
  return start <= end ? { start, end: end + 1 } : null;
}
