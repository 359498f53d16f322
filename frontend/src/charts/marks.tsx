// SPDX-License-Identifier: Apache-2.0
/** What tells series apart, and the small shapes that several charts share. */
import type { CSSProperties } from "react";
import type { Point } from "../api/generated";
import { seriesColor } from "../ui/palette";
import classes from "./charts.module.css";
import type { Plot } from "./Frame";

/** Five shapes and eight colours, so that forty series all differ. */
const SHAPES = [
  "M-4.5 0a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0-9 0",
  "M-4-4h8v8h-8z",
  "M0-5.5l5 9h-10z",
  "M0-5.5l5.5 5.5l-5.5 5.5l-5.5-5.5z",
  "M0 5.5l5-9h-10z",
];
const DASHES = [undefined, "7 3", "2 3"];

/** Its shapes are drawn in `currentcolor`. */
export function seriesStyle(series: number): CSSProperties {
  const shade = (depth: number) => `var(--mantine-color-${seriesColor(series)}-${depth})`;
  return { color: `light-dark(${shade(7)}, ${shade(5)})` };
}

export const dashOf = (series: number) => DASHES[series % DASHES.length];

type MarkerProps = { series: number; x: number; y: number; hollow?: boolean };

export function Marker({ series, x, y, hollow }: MarkerProps) {
  return (
    <path
      d={SHAPES[series % SHAPES.length]}
      transform={`translate(${x} ${y})`}
      className={classes.solid}
      data-hollow={hollow || undefined}
    />
  );
}

type WhiskerProps = { point: Point; x: number; y: number; plot: Plot; cap?: number };

/** A point's intervals, up and across. An end that is not known is left undrawn. */
export function Whiskers({
  point: { low, high, x_low, x_high },
  x,
  y,
  plot,
  cap = 3,
}: WhiskerProps) {
  const up = (end: number | null) =>
    end === null ? "" : `M${x} ${y}V${plot.y(end)}m${-cap} 0h${2 * cap}`;
  const across = (end: number | null) =>
    end === null ? "" : `M${x} ${y}H${plot.x(end)}m0 ${-cap}v${2 * cap}`;
  const d = up(low) + up(high) + across(x_low) + across(x_high);
  return d && <path d={d} className={classes.whisker} />;
}

/** Stands where a value would be, so that a missing one does not pass for zero. */
export function Gap({ text, x, plot }: { text: string; x: number; plot: Plot }) {
  return (
    <g transform={`translate(${x} ${plot.bottom - 5}) rotate(-90)`}>
      <rect y={-7} width={50} height={14} className={classes.reach} />
      <text className={classes.gap}>{text}</text>
    </g>
  );
}

/** A line through points, which breaks at each null. */
export function pathThrough(points: ([number, number] | null)[]): string {
  return points
    .map((point, index) => {
      if (!point) return "";
      const at = `${point[0].toFixed(1)} ${point[1].toFixed(1)}`;
      // A line of no length keeps a lone point in sight.
      return points[index - 1] ? `L${at}` : `M${at}h0`;
    })
    .join("");
}
