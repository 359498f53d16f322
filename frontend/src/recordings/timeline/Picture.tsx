// SPDX-License-Identifier: Apache-2.0
import { useMantineTheme } from "@mantine/core";
import { useEffect, useMemo, useRef } from "react";
import { useGreys } from "../../timeline/colors";
import { timeTicks } from "../../timeline/ticks";
import type { Timeline } from "../types";
import { type Colors, heightOf, paint } from "./paint";

function useColors(): Colors {
  const { grid } = useGreys();
  const { colors } = useMantineTheme();
  return useMemo(() => {
    const { cyan, violet, red, yellow, gray, blue, green } = colors;
    return {
      lanes: {
        job: cyan[4],
        request: violet[3],
        interrupt: red[5],
        wait: yellow[5],
        phase: gray[4],
        commit: blue[3],
        speculation: green[4],
      },
      density: gray[6],
      grid,
    };
  }, [grid, colors]);
}

type PictureProps = { timeline: Timeline; start: number; end: number; pixels: number };

export function Picture({ timeline, start, end, pixels }: PictureProps) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const colors = useColors();
  useEffect(() => {
    if (!canvas.current || pixels <= 0) return;
    const range = { start, end };
    const ticks = timeTicks(range, pixels).times;
    paint(canvas.current, { timeline, range, ticks, pixels, colors });
  }, [timeline, start, end, pixels, colors]);
  return <canvas ref={canvas} style={{ height: heightOf(timeline.lanes.length) }} />;
}
