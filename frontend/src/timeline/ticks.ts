// SPDX-License-Identifier: Apache-2.0
import { type Range, spanOf } from "./viewport";

const SECOND = 1e9;
const HOUR = 3600 * SECOND;
/** In seconds: the steps that are round on a clock. */
const CLOCK_STEPS = [10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10_800, 21_600, 43_200];
const DAY = 24 * HOUR;
const PIXELS_PER_CHARACTER = 7;
const PIXELS_BETWEEN_LABELS = 50;

/** The smallest of 1, 2 and 5 times a power of ten that is at least `size`. */
export function roundStep(size: number): number {
  const power = 10 ** Math.floor(Math.log10(size));
  return ([1, 2, 5].find((multiple) => multiple * power >= size) ?? 10) * power;
}

/** Past the first hour, an axis reads as hours, minutes and seconds. */
export function readsAsClock({ start, end }: Range): boolean {
  return Math.max(-start, end) > HOUR;
}

/** Has just the digits that tell times `stepNs` apart. Exact at any size. */
export function formatTime(timeNs: number, stepNs: number, clock = false): string {
  const decimals = Math.max(0, Math.min(9, 9 - Math.floor(Math.log10(stepNs))));
  const digits = String(Math.abs(Math.round(timeNs))).padStart(10, "0");
  const fraction = digits
    .slice(-9)
    .slice(0, decimals)
    .replace(/\d{3}(?=\d)/g, "$&\u202f");
  const seconds = Number(digits.slice(0, -9));
  const sixtieths = (count: number) => String(Math.floor(count) % 60).padStart(2, "0");
  const whole = clock
    ? `${Math.floor(seconds / 3600)}:${sixtieths(seconds / 60)}:${sixtieths(seconds)}`
    : seconds;
  return `${timeNs < 0 ? "−" : ""}${whole}${fraction && `.${fraction}`}${clock ? "" : " s"}`;
}

/** Seconds with every digit that is not a trailing zero, as a person would type them. */
export function spellSeconds(timeNs: number): string {
  return formatTime(timeNs, 1)
    .replace(/\s|s/g, "")
    .replace("−", "-")
    .replace(/\.?0*$/, "");
}

/** Null if the text is not a number of seconds. */
export function readSeconds(text: string): number | null {
  const [, sign, whole, fraction = ""] = /^(-?)(\d*)(?:[.,](\d*))?$/.exec(text.trim()) ?? [];
  if (!whole && !fraction) return null;
  const timeNs = Number(`${sign}${whole}${fraction.padEnd(9, "0").slice(0, 9)}`);
  return Number.isSafeInteger(timeNs) ? timeNs + 0 : null;
}

function stepFor(size: number, clock: boolean): number {
  if (!clock || size <= 5 * SECOND) return Math.max(1, roundStep(size));
  const seconds = CLOCK_STEPS.find((step) => step * SECOND >= size);
  return seconds ? seconds * SECOND : Math.max(1, roundStep(size / DAY)) * DAY;
}

export type Ticks = { times: number[]; step: number; labelPixels: number };

/** Round times, far enough apart for their labels. */
export function timeTicks(range: Range, pixels: number): Ticks {
  const clock = readsAsClock(range);
  const widest = formatTime(Math.max(-range.start, range.end), spanOf(range) / 10, clock);
  const labelPixels = widest.length * PIXELS_PER_CHARACTER;
  const most = Math.max(1, pixels / (labelPixels + PIXELS_BETWEEN_LABELS));
  const step = stepFor(spanOf(range) / most, clock);
  const times = [];
  for (let index = Math.ceil(range.start / step); index * step <= range.end; index++) {
    times.push(index * step + 0); // adding 0 turns -0 into 0
  }
  return { times, step, labelPixels };
}
