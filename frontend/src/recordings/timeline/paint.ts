// SPDX-License-Identifier: Apache-2.0
import { fitted } from "../../timeline/intervals/paint";
import { fractionAt, type Range, spanOf } from "../../timeline/viewport";
import type { Bar, SpanKind, Timeline } from "../types";

export const LANE_PX = 18;
export const DENSITY_PX = 26;
const NARROWEST_BAR_PX = 2;
const NARROWEST_LABEL_PX = 30;
const REACH_PX = 4;

export type Colors = { lanes: Record<SpanKind, string>; density: string; grid: string };

type Frame = { timeline: Timeline; range: Range; ticks: number[]; pixels: number; colors: Colors };

export function heightOf(lanes: number): number {
  return lanes * LANE_PX + DENSITY_PX;
}

/** The answer may be for another range than the one in view, until the next one comes. */
export function paint(canvas: HTMLCanvasElement, frame: Frame): void {
  const { timeline, range, ticks, pixels, colors } = frame;
  const height = heightOf(timeline.lanes.length);
  canvas.width = Math.round(pixels * devicePixelRatio);
  canvas.height = Math.round(height * devicePixelRatio);
  const context = canvas.getContext("2d");
  if (!context) return;
  context.scale(devicePixelRatio, devicePixelRatio);
  context.font = `11px ${getComputedStyle(canvas).fontFamily}`;
  context.textBaseline = "middle";
  const x = (at: number) => Math.round(fractionAt(range, at) * pixels);

  context.fillStyle = colors.grid;
  for (const tick of ticks) context.fillRect(x(tick), 0, 1, height);

  timeline.lanes.forEach(({ kind, bars }, lane) => {
    for (const [position, { start, end, count, label }] of bars.entries()) {
      const left = Math.max(-NARROWEST_BAR_PX, x(start));
      // A gap tells neighbours apart. Between crowds of spans, it would be taken for their number.
      const right = Math.min(pixels + 1, x(end)) - (count === 1 ? 1 : 0);
      const width = Math.max(NARROWEST_BAR_PX, right - left);
      if (count === 1) context.clearRect(left - 1, lane * LANE_PX, 1, LANE_PX);
      context.fillStyle = colors.lanes[kind];
      context.fillRect(left, lane * LANE_PX + 1, width, LANE_PX - 2);
      const room = Math.min(right, x(bars[position + 1]?.start ?? end)) - left;
      if (!label || room < NARROWEST_LABEL_PX) continue;
      context.fillStyle = "#000";
      context.fillText(fitted(context, label, room - 8), left + 5, (lane + 0.5) * LANE_PX + 0.5);
    }
  });

  // By the square root, so that one event shows beside a polling loop's thousands.
  const { density } = timeline;
  const most = Math.max(...density);
  const edge = (pixel: number) => x(timeline.start + (pixel * spanOf(timeline)) / density.length);
  context.fillStyle = colors.density;
  density.forEach((count, pixel) => {
    if (count === 0) return;
    const tall = Math.max(2, (DENSITY_PX - 3) * Math.sqrt(count / most));
    context.fillRect(edge(pixel), height - tall, Math.max(1, edge(pixel + 1) - edge(pixel)), tall);
  });
}

/** The bar at a position, or else one that is within a few pixels of it. */
export function barAt(bars: Bar[], at: number, perPixel: number): Bar | undefined {
  const near = (reach: number) =>
    bars.findLast(({ start, end }) => at >= start - reach && at <= end + reach);
  return near(0) ?? near(REACH_PX * perPixel);
}

/** The first event in the pixel at a position or in one just before it, or else the next. */
export function eventAt(timeline: Timeline, at: number): number | undefined {
  const { density, firsts } = timeline;
  const pixel = Math.min(firsts.length - 1, Math.floor(fractionAt(timeline, at) * firsts.length));
  const behind = Array.from({ length: REACH_PX }, (_, back) => pixel - back);
  return firsts[behind.find((near) => density[near]) ?? pixel];
}
