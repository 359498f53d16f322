// SPDX-License-Identifier: Apache-2.0
import { useIntersection, useMergedRef } from "@mantine/hooks";
import { useEffect, useEffectEvent, useRef } from "react";
import { useGreys, useLineShade } from "./colors";
import { type Frame, LanePlot } from "./plot";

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
  const greys = useGreys();
  const lines = colors.map(useLineShade()).join();
  const currentFrame = useEffectEvent(() => frame);

  useEffect(() => {
    const paint = { ...greys, lines: lines.split(","), bare };
    const made = new LanePlot(holder.current as HTMLElement, currentFrame(), paint);
    plot.current = made;
    return () => made.destroy();
  }, [greys, lines, bare]);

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
