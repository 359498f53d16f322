// SPDX-License-Identifier: Apache-2.0
/** What is drawn of a row of intervals. Its size depends on the pixels, not on the intervals. */
import type { LaneRow } from "../../api/generated";
import { type Range, spanOf } from "../viewport";
import { eachIn, LABEL_COLORS } from "./model";

/** Narrower intervals cannot be told apart, and are pooled in each pixel. */
const NARROWEST_BAR_PX = 3;
/** However short an interval is, its colour gets this share of a pixel's height. */
const LEAST_HEIGHT = 1 / 8;
const LEAST_OPACITY = 0.55;
const COLORS = LABEL_COLORS.length;

export type Bar = { left: number; right: number; label: number };

/** One colour's part of a pixel's column. Heights are shares of the row's. */
export type Sliver = { x: number; top: number; height: number; color: number; opacity: number };

export function pictureOf(row: LaneRow, colorOf: Uint8Array, range: Range, pixels: number) {
  const scale = pixels / spanOf(range);
  const bars: Bar[] = [];
  const filled = new Float64Array(pixels * COLORS);
  eachIn(row, range, (start, end, label) => {
    const left = Math.max(0, (start - range.start) * scale);
    const right = Math.min(pixels, (end - range.start) * scale);
    if (right - left >= NARROWEST_BAR_PX) {
      bars.push({ left: Math.round(left), right: Math.round(right), label });
      return;
    }
    let x = Math.min(pixels - 1, Math.floor(left));
    do {
      const at = x * COLORS + (colorOf[label] as number);
      // An interval of no length still counts as present.
      const width = Math.max(Math.min(right, x + 1) - Math.max(left, x), Number.EPSILON);
      filled[at] = (filled[at] as number) + width;
    } while (++x < right);
  });
  const slivers: Sliver[] = [];
  for (let x = 0; x < pixels; x++) {
    slivers.push(...sliversOf(x, filled.subarray(x * COLORS, (x + 1) * COLORS)));
  }
  return { bars, slivers };
}

/** Colours divide the height by their time, and the column is paler for time that none has. */
function sliversOf(x: number, widths: Float64Array): Sliver[] {
  let [total, present] = [0, 0];
  for (const width of widths) {
    total += width;
    if (width > 0) present++;
  }
  const least = Math.min(LEAST_HEIGHT, 1 / present);
  const opacity = LEAST_OPACITY + (1 - LEAST_OPACITY) * Math.min(1, total);
  const slivers: Sliver[] = [];
  let top = 0;
  widths.forEach((width, color) => {
    if (width === 0) return;
    const height = least + (width / total) * (1 - least * present);
    slivers.push({ x, top, height, color, opacity });
    top += height;
  });
  return slivers;
}
