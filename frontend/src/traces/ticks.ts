// SPDX-License-Identifier: Apache-2.0
import { type Range, spanOf } from "./viewport";

/** The smallest of 1, 2 and 5 times a power of ten that is at least `size`. */
export function roundStep(size: number): number {
  const power = 10 ** Math.floor(Math.log10(size));
  return ([1, 2, 5].find((multiple) => multiple * power >= size) ?? 10) * power;
}

/** Seconds, with just the digits that tell times `stepNs` apart. Exact at any size. */
export function formatTime(timeNs: number, stepNs: number): string {
  const decimals = Math.max(0, Math.min(9, 9 - Math.floor(Math.log10(stepNs))));
  const digits = String(Math.abs(Math.round(timeNs))).padStart(10, "0");
  const fraction = digits
    .slice(-9)
    .slice(0, decimals)
    .replace(/\d{3}(?=\d)/g, "$&\u202f");
  return `${timeNs < 0 ? "−" : ""}${digits.slice(0, -9)}${fraction && `.${fraction}`} s`;
}

export function timeTicks(range: Range, most: number): { times: number[]; step: number } {
  const step = Math.max(1, roundStep(spanOf(range) / Math.max(1, most)));
  const times = [];
  for (let index = Math.ceil(range.start / step); index * step <= range.end; index++) {
    times.push(index * step + 0); // adding 0 turns -0 into 0
  }
  return { times, step };
}
