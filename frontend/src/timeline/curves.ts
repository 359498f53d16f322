// SPDX-License-Identifier: Apache-2.0
/** What is drawn of a curve, and what is read from it. */
import { formatValue } from "../format/units";
import type { Curve, Lane } from "./lanes";
import { fractionAt, type Range } from "./viewport";

/** The room beyond the extremes, as a share of their spread. */
const MARGIN = 0.05;

/** The points of the line through the means. A held value has one at each end of its bucket. */
export function meanLine({ edges, mean, holds }: Curve): [number[], (number | null)[]] {
  if (!holds) return [edges.slice(0, -1), mean];
  const times: number[] = [];
  const values: (number | null)[] = [];
  mean.forEach((value, bucket) => {
    times.push(edges[bucket] as number, edges[bucket + 1] as number);
    values.push(value, value);
  });
  return [times, values];
}

export type Column = { low: number; high: number };

/** The extremes in each pixel of a range. A bucket takes at least one, so that no spike is lost. */
export function columnsOf({ edges, min, max }: Curve, range: Range, pixels: number) {
  const columns = new Array<Column | undefined>(pixels).fill(undefined);
  const pixelOf = (time: number) => Math.floor(fractionAt(range, time) * pixels);
  max.forEach((high, bucket) => {
    const [start, end] = [edges[bucket] as number, edges[bucket + 1] as number];
    if (high === null || start >= range.end || (end <= range.start && start < range.start)) return;
    const low = min[bucket] ?? high;
    const first = Math.max(0, Math.min(pixels - 1, pixelOf(start)));
    const stop = Math.max(first + 1, Math.min(pixels, pixelOf(end)));
    for (let pixel = first; pixel < stop; pixel++) {
      const known = columns[pixel] ?? { low, high };
      columns[pixel] = { low: Math.min(low, known.low), high: Math.max(high, known.high) };
    }
  });
  return columns;
}

/** The bucket that holds a time, or null if none does. */
function bucketAt({ edges }: Curve, time: number): number | null {
  const next = edges.findIndex((edge) => edge > time);
  return next > 0 ? next - 1 : null;
}

/** The values that a lane must show in a range. Unless it is to `fit` them, they include zero. */
export function valueSpan(lane: Lane, range: Range, fit: boolean): [low: number, high: number] {
  if (lane.unit === null) return [0, 1];
  let [low, high] = fit ? [Infinity, -Infinity] : [0, 0];
  for (const { edges, min, max, holds } of lane.curves) {
    max.forEach((value, bucket) => {
      // A line that leaves the range still heads for the sample beyond it.
      const reach = edges[holds ? bucket : Math.max(0, bucket - 1)] as number;
      if (value === null || reach >= range.end) return;
      if ((edges[bucket + 1] as number) < range.start) return;
      low = Math.min(low, min[bucket] ?? value);
      high = Math.max(high, value);
    });
  }
  if (low > high || (low === 0 && high === 0)) return [0, 1];
  const margin = MARGIN * (high - low || Math.abs(high));
  return [low === 0 ? 0 : low - margin, high === 0 ? 0 : high + margin];
}

/** What a curve reads at a time. Of joined samples, that is the nearest. */
export function readingAt(curve: Curve, unit: string | null, time: number, brief = false): string {
  let bucket = bucketAt(curve, time) ?? -1;
  const [start = 0, end = 0] = [curve.edges[bucket], curve.edges[bucket + 1]];
  const joined = !curve.holds && curve.min[bucket] != null && curve.min[bucket + 1] != null;
  if (joined && end - time < time - start) bucket++;
  const [mean, min, max] = [curve.mean[bucket], curve.min[bucket], curve.max[bucket]];
  if (min == null || max == null) return "no reading";
  if (unit === null) return min < max ? "changing" : min ? "high" : "low";
  if (curve.raw || brief) return formatValue(mean ?? max, unit);
  const spread = `min ${formatValue(min, unit)} · max ${formatValue(max, unit)}`;
  return mean == null ? spread : `mean ${formatValue(mean, unit)} · ${spread}`;
}
