// SPDX-License-Identifier: Apache-2.0
/** Turns the lab's view of a trace into lanes that can be drawn. */
import type { DigitalView, Envelope, SampleKind, TraceView } from "../api/generated";
import type { Range } from "./viewport";

const UNITS = { power: "W", current: "A", voltage: "V" };

export type Lane = Envelope & {
  name: string;
  /** Null for a digital line. */
  unit: string | null;
  /** Where each bucket starts, and then where the last one ends. */
  edges: number[];
  /** Whether each bucket is one sample. */
  raw: boolean;
  /** Whether a value lasts until the next, or else is joined to it by a line. */
  holds: boolean;
};

export function lanesOf(view: TraceView, sampleKind: SampleKind): Lane[] {
  const edges = view.end_ns === null ? [] : [...view.times_ns, view.end_ns];
  const shared = { edges, raw: view.raw, holds: !view.raw || sampleKind === "mean" };
  const rails = view.channels.map(({ rail, quantity, ...envelope }) => ({
    ...shared,
    ...envelope,
    name: quantity === "power" ? rail : `${rail} ${quantity}`,
    unit: UNITS[quantity],
  }));
  const power = rails.filter(({ unit }) => unit === "W");
  const others = rails.filter(({ unit }) => unit !== "W");
  // The total of a single rail is that rail.
  const summed = power.length > 1;
  const total =
    view.total && summed ? [{ ...shared, ...view.total, name: "Total", unit: "W" }] : [];
  const digital = view.digital.map((line) => ({
    ...shared,
    ...levelsOf(line),
    name: line.name,
    unit: null,
    holds: true,
  }));
  return [...total, ...power, ...others, ...digital];
}

function levelsOf({ levels }: DigitalView): Envelope {
  const as = (values: Record<"low" | "high" | "both", number | null>) =>
    levels.map((level) => level && values[level]);
  return {
    min: as({ low: 0, high: 1, both: 0 }),
    max: as({ low: 0, high: 1, both: 1 }),
    mean: as({ low: 0, high: 1, both: null }),
  };
}

/** The points of the line through the means. A held value has one at each end of its bucket. */
export function meanLine({ edges, mean, holds }: Lane): [number[], (number | null)[]] {
  if (!holds) return [edges.slice(0, -1), mean];
  const times: number[] = [];
  const values: (number | null)[] = [];
  mean.forEach((value, bucket) => {
    times.push(edges[bucket] as number, edges[bucket + 1] as number);
    values.push(value, value);
  });
  return [times, values];
}

/** The bucket that holds a time, or null if none does. */
export function bucketAt({ edges }: Lane, time: number): number | null {
  const next = edges.findIndex((edge) => edge > time);
  return next > 0 ? next - 1 : null;
}

/** The values that the lane must show in a range. They always include zero. */
export function valueSpan(lane: Lane, range: Range): [low: number, high: number] {
  if (lane.unit === null) return [0, 1];
  const first = bucketAt(lane, range.start) ?? 0;
  const last = (bucketAt(lane, range.end) ?? lane.mean.length) + (lane.holds ? 0 : 1);
  let [low, high] = [0, 0];
  for (let bucket = first; bucket <= last; bucket++) {
    low = Math.min(low, lane.min[bucket] ?? 0);
    high = Math.max(high, lane.max[bucket] ?? 0);
  }
  return [low, high > low ? high : 1];
}
