// SPDX-License-Identifier: Apache-2.0
/** What tells series apart, and the small shapes that several charts share. */
import type { CSSProperties } from "react";
import type { Point } from "../api/generated";
import { SERIES_COLORS, seriesColor } from "../ui/palette";
import classes from "./charts.module.css";
import type { Plot } from "./Frame";

const SHAPES = [
  "M-4.5 0a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0-9 0",
  "M-4-4h8v8h-8z",
  "M0-5.5l5 9h-10z",
  "M0-5.5l5.5 5.5l-5.5 5.5l-5.5-5.5z",
  "M0 5.5l5-9h-10z",
];
const DASHES = [undefined, "7 3", "2 3"];

/** For the light theme and the dark. Each time the colours run out, the next pair takes over. */
const DEPTHS = [
  [7, 5],
  [3, 9],
  [9, 2],
] as const;

/** Its shapes are drawn in `currentcolor`. */
export function seriesStyle(series: number): CSSProperties {
  const shade = (depth: number) => `var(--mantine-color-${seriesColor(series)}-${depth})`;
  const depths = DEPTHS[Math.floor(series / SERIES_COLORS.length)] ?? DEPTHS[0];
  return { color: `light-dark(${depths.map(shade).join(", ")})` };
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

export function Cross({ x, y }: { x: number; y: number }) {
  return <path d={`M${x - 2} ${y - 2}l4 4m0-4l-4 4`} className={classes.cross} />;
}

type GapProps = { text: string; x: number; room: number; plot: Plot };

/** Stands where a value would be, so that a missing one does not pass for zero. */
export function Gap({ text, x, room, plot }: GapProps) {
  const width = Math.min(14, room);
  return (
    <>
      <rect
        x={x - width / 2}
        y={plot.bottom - 50}
        width={width}
        height={50}
        className={classes.reach}
      />
      {room < 12 ? (
        <Cross x={x} y={plot.bottom - 6} />
      ) : (
        <text transform={`translate(${x} ${plot.bottom - 5}) rotate(-90)`} className={classes.gap}>
          {text}
        </text>
      )}
    </>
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
