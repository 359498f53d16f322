// SPDX-License-Identifier: Apache-2.0
import { useComputedColorScheme, useMantineTheme } from "@mantine/core";
import { useIntersection, useMergedRef } from "@mantine/hooks";
import { useEffect, useEffectEvent, useRef } from "react";
import { type Frame, LanePlot } from "./plot";

export const GREYS = {
  light: { grid: "#eceef2", text: "#596472" },
  dark: { grid: "#262d35", text: "#9aa4b1" },
};

/** Turns the name of one of the theme's colours into the shade in which lines are drawn. */
export function useLineShade(): (color: string) => string {
  const { colors } = useMantineTheme();
  const scheme = useComputedColorScheme("light", { getInitialValueInEffect: false });
  return (color) => colors[color]?.[scheme === "dark" ? 4 : 8] ?? color;
}

type Props = Frame & {
  label: string;
  /** One of the theme's colours for each curve. */
  colors: string[];
  bare?: boolean;
};

/** It is drawn again only while it is on screen, so twenty rails cost no more than five. */
export function LaneChart({ label, colors, bare = false, ...frame }: Props) {
  const { lane, range, ticks, width, height, fit } = frame;
  const { start, end } = range;
  const holder = useRef<HTMLDivElement>(null);
  const plot = useRef<LanePlot>(null);
  const { ref: watched, entry } = useIntersection();
  const onScreen = entry?.isIntersecting ?? false;
  const scheme = useComputedColorScheme("light", { getInitialValueInEffect: false });
  const lines = colors.map(useLineShade()).join();
  const currentFrame = useEffectEvent(() => frame);

  useEffect(() => {
    const paint = { ...GREYS[scheme], lines: lines.split(","), bare };
    const made = new LanePlot(holder.current as HTMLElement, currentFrame(), paint);
    plot.current = made;
    return () => made.destroy();
  }, [scheme, lines, bare]);

  useEffect(() => {
    if (onScreen) plot.current?.draw({ lane, range: { start, end }, ticks, width, height, fit });
  }, [onScreen, lane, start, end, ticks, width, height, fit]);

  return (
    <div
      ref={useMergedRef(holder, watched)}
      role="img"
      aria-label={label}
      style={{ height, overflow: "hidden" }}
    />
  );
}
