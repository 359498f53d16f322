// SPDX-License-Identifier: Apache-2.0
import { darken, lighten, useComputedColorScheme, useMantineTheme } from "@mantine/core";
import { useEffect, useEffectEvent, useRef } from "react";
import { formatValue } from "../format/units";
import { bucketAt, type Lane } from "./lanes";
import { type Frame, LanePlot } from "./plot";
import classes from "./traces.module.css";

type Props = Frame & {
  /** The name of one of the theme's colours. */
  color: string;
  pointerTime: number | null;
};

export function LaneChart({ lane, range, ticks, width, height, color, pointerTime }: Props) {
  const holder = useRef<HTMLDivElement>(null);
  const plot = useRef<LanePlot>(null);
  const dark = useComputedColorScheme("light", { getInitialValueInEffect: false }) === "dark";
  const shades = useMantineTheme().colors[color] ?? [];
  const line = shades[dark ? 4 : 9] ?? "";
  const band = dark ? darken(line, 0.45) : lighten(line, 0.6);
  const currentFrame = useEffectEvent(() => ({ lane, range, ticks, width, height }));

  useEffect(() => {
    const greys = dark
      ? { grid: "#262d35", text: "#9aa4b1" }
      : { grid: "#eceef2", text: "#596472" };
    const made = new LanePlot(holder.current as HTMLElement, currentFrame(), {
      line,
      band,
      ...greys,
    });
    plot.current = made;
    return () => made.destroy();
  }, [dark, line, band]);

  useEffect(() => {
    plot.current?.draw({ lane, range, ticks, width, height });
  }, [lane, range, ticks, width, height]);

  return (
    <div className={classes.lane} style={{ height }}>
      <div ref={holder} role="img" aria-label={`Chart of ${lane.name}`} />
      <div className={classes.laneTitle}>
        <i style={{ background: line }} />
        <b>{lane.name}</b>
        {pointerTime !== null && readout(lane, pointerTime)}
      </div>
    </div>
  );
}

function readout(lane: Lane, time: number): string {
  const bucket = bucketAt(lane, time) ?? -1;
  const [mean, min, max] = [lane.mean[bucket], lane.min[bucket], lane.max[bucket]];
  if (min == null || max == null) return "no reading";
  if (lane.unit === null) return min < max ? "changing" : min ? "high" : "low";
  const { unit } = lane;
  if (lane.raw) return formatValue(min, unit);
  const spread = `min ${formatValue(min, unit)} · max ${formatValue(max, unit)}`;
  return mean == null ? spread : `mean ${formatValue(mean, unit)} · ${spread}`;
}
