// SPDX-License-Identifier: Apache-2.0
import type { LaneRow } from "../../api/generated";
import { fractionAt, type Range } from "../viewport";
import type { Intervals } from "./model";
import { type Bar, pictureOf } from "./picture";

export const ROW_PX = 19;
const BAR_PX = 18;
const FONT_PX = 11;
const INDENT_PX = 4;
const NARROWEST_LABEL_PX = 24;
/** Every fill is light enough for it, in both themes. */
const INK = "#000";

export type Canvas = {
  rows: LaneRow[];
  intervals: Intervals;
  range: Range;
  ticks: number[];
  pixels: number;
  /** One for each of LABEL_COLORS. */
  fills: string[];
  grid: string;
};

/** It works in the screen's own pixels, so that the thinnest interval stays sharp. */
export function paint(canvas: HTMLCanvasElement, frame: Canvas): void {
  const { rows, intervals, range, fills } = frame;
  const dots = (px: number) => Math.round(px * devicePixelRatio);
  canvas.width = dots(frame.pixels);
  canvas.height = dots(Math.max(1, rows.length) * ROW_PX);
  const context = canvas.getContext("2d");
  if (!context) return;
  context.font = `${dots(FONT_PX)}px ${getComputedStyle(canvas).fontFamily}`;
  context.textBaseline = "middle";
  context.fillStyle = frame.grid;
  for (const tick of frame.ticks) {
    context.fillRect(Math.round(fractionAt(range, tick) * canvas.width), 0, 1, canvas.height);
  }

  const height = dots(BAR_PX);
  const drawBar = ({ left, right, label }: Bar, y: number) => {
    context.fillStyle = fills[intervals.colorOf[label] as number] as string;
    // The gap tells neighbours of one label apart.
    context.fillRect(left, y, right - left - 1, height);
    if (right - left < dots(NARROWEST_LABEL_PX)) return;
    const text = fitted(context, intervals.labels[label] ?? "", right - left - 2 * dots(INDENT_PX));
    context.fillStyle = INK;
    context.fillText(text, left + dots(INDENT_PX), y + height / 2 + 1);
  };
  rows.forEach((row, position) => {
    const y = dots(position * ROW_PX);
    const { bars, slivers } = pictureOf(row, intervals.colorOf, range, canvas.width);
    context.globalAlpha = 1;
    for (const bar of bars) drawBar(bar, y);
    for (const sliver of slivers) {
      const top = Math.round(sliver.top * height);
      const bottom = Math.round((sliver.top + sliver.height) * height);
      context.globalAlpha = sliver.opacity;
      context.fillStyle = fills[sliver.color] as string;
      context.fillRect(sliver.x, y + top, 1, bottom - top);
    }
  });
}

export function fitted(context: CanvasRenderingContext2D, text: string, room: number): string {
  const whole = context.measureText(text).width;
  if (whole <= room) return text;
  const letters = [...text];
  for (let kept = Math.floor((letters.length * room) / whole); kept > 0; kept--) {
    const cut = `${letters.slice(0, kept).join("")}…`;
    if (context.measureText(cut).width <= room) return cut;
  }
  return "";
}
