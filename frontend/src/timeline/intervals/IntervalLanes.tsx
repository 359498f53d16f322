// SPDX-License-Identifier: Apache-2.0
import { useMantineTheme } from "@mantine/core";
import { useIntersection, useMergedRef } from "@mantine/hooks";
import { useEffect, useMemo, useRef } from "react";
import type { IntervalLane } from "../../api/generated";
import { formatCount } from "../../format/units";
import { useGreys } from "../colors";
import timeline from "../timeline.module.css";
import { type Range, spanOf } from "../viewport";
import classes from "./intervals.module.css";
import { type Intervals, LABEL_COLORS } from "./model";
import { paint, ROW_PX } from "./paint";
import { readingOf } from "./reading";

const SHADE = 5;

type Axis = { intervals: Intervals; range: Range; ticks: number[]; pixels: number };

type Props = Axis & { hidden: string[]; readAt: number | undefined };

export function IntervalLanes({ hidden, readAt, ...axis }: Props) {
  const { intervals, range, pixels } = axis;
  const lanes = intervals.lanes.filter(({ key }) => !hidden.includes(key));
  if (lanes.length === 0) return null;
  const half = spanOf(range) / pixels / 2;
  const pixel = readAt === undefined ? null : { start: readAt - half, end: readAt + half };
  return (
    <div className={classes.lanes}>
      {lanes.map((lane) => (
        <div key={lane.key} className={classes.lane}>
          <Bars lane={lane} {...axis} />
          <div className={timeline.laneTitle}>
            <b>{lane.name}</b>
            <span>
              {lane.rows.length === 0
                ? "no intervals"
                : pixel && readingOf(lane.rows, intervals.labels, pixel)}
            </span>
          </div>
        </div>
      ))}
      <Legend intervals={intervals} />
    </div>
  );
}

/** It is drawn only while it is on screen, or nearly. */
function Bars({ lane, intervals, range, ticks, pixels }: Axis & { lane: IntervalLane }) {
  const { name, rows } = lane;
  const { start, end } = range;
  const canvas = useRef<HTMLCanvasElement>(null);
  const { ref: watched, entry } = useIntersection({ rootMargin: "100%" });
  const onScreen = entry?.isIntersecting ?? false;
  const { grid } = useGreys();
  const { colors } = useMantineTheme();
  const fills = useMemo(() => LABEL_COLORS.map((color) => colors[color]?.[SHADE] ?? ""), [colors]);

  useEffect(() => {
    if (!onScreen || !canvas.current) return;
    paint(canvas.current, { rows, intervals, range: { start, end }, ticks, pixels, fills, grid });
  }, [onScreen, rows, intervals, start, end, ticks, pixels, fills, grid]);

  return (
    <canvas
      ref={useMergedRef(canvas, watched)}
      role="img"
      aria-label={`Intervals of ${name}`}
      style={{ width: pixels, height: Math.max(1, rows.length) * ROW_PX }}
    />
  );
}

export function Swatch({ color }: { color: number | undefined }) {
  const name = LABEL_COLORS[color ?? -1] ?? LABEL_COLORS.at(-1);
  const background = `var(--mantine-color-${name}-${SHADE})`;
  return <i className={classes.swatch} style={{ background }} />;
}

function Legend({ intervals: { labels, colored } }: { intervals: Intervals }) {
  const others = labels.length - colored.length;
  return (
    <ul className={classes.legend} aria-label="Labels of the intervals">
      {colored.map((label, color) => (
        <li key={label}>
          <Swatch color={color} />
          {labels[label]}
        </li>
      ))}
      {others > 0 && (
        <li>
          <Swatch color={undefined} />
          {formatCount(others, "other label")}
        </li>
      )}
    </ul>
  );
}
