// SPDX-License-Identifier: Apache-2.0
import { roundStep } from "../timeline/ticks";

export type Tick = { value: number; text: string };

export type Scale = {
  /** How far along the axis a value is, from 0 to 1. What lies outside is put at the edge. */
  share: (value: number) => number;
  holds: (value: number) => boolean;
  ticks: Tick[];
};

export type Maybe = number | null | undefined;

/** Reaches from one round value to another, with about `steps` steps between its ticks. */
export function scaleOver(values: Maybe[], steps: number, log = false): Scale {
  let [least, most] = [Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY];
  for (const value of values) {
    if (typeof value !== "number" || (log && value <= 0)) continue;
    [least, most] = [Math.min(least, value), Math.max(most, value)];
  }
  if (least > most) [least, most] = log ? [1, 10] : [0, 1];
  const ticks = (log ? logTicks : linearTicks)(least, most, Math.max(2, steps));
  const start = Math.min(least, ticks[0]?.value ?? least);
  const end = Math.max(most, ticks.at(-1)?.value ?? most);
  // Halved, since the span of two large numbers may itself be too large.
  const warp = log ? Math.log10 : (value: number) => value / 2;
  const span = warp(end) - warp(start) || 1;
  return {
    share: (value) => (warp(Math.max(start, Math.min(end, value))) - warp(start)) / span,
    holds: (value) => value >= start && value <= end,
    ticks,
  };
}

function linearTicks(least: number, most: number, steps: number): Tick[] {
  const size = Math.max(-least, most);
  const flat = most - least <= size * 1e-12;
  const margin = flat ? size / 10 || 1 : 0;
  const step = roundStep(most / steps - least / steps + (2 * margin) / steps);
  const first = size === 0 ? 0 : Math.floor((least - margin) / step + 1e-9);
  const last = Math.ceil((most + margin) / step - 1e-9);
  const values = range(first, last).map((index) => Number((index * step).toPrecision(15)) + 0);
  const finite = values.filter(Number.isFinite);
  return finite.map((value) => ({ value, text: tickText(value, size + margin || 1) }));
}

function logTicks(least: number, most: number, steps: number): Tick[] {
  const [first, last] = [Math.floor(Math.log10(least)), Math.ceil(Math.log10(most))];
  const stride = Math.ceil((last - first) / steps) || 1;
  const multiples = 3 * Math.log10(most / least) <= steps ? [1, 2, 5] : [1];
  const every = multiples.length > 1 ? 1 : stride;
  const values = range(Math.floor(first / every) - 1, Math.ceil(last / every) + 1)
    .flatMap((index) => multiples.map((multiple) => Number(`${multiple}e${index * every}`)))
    .filter((value) => value > 0 && Number.isFinite(value));
  // The axis starts below the least value, or its bar would have no height.
  const from = Math.max(
    0,
    values.findLastIndex((value) => value < least),
  );
  const to = values.findIndex((value) => value >= most);
  return values
    .slice(from, to < 0 ? undefined : to + 1)
    .map((value) => ({ value, text: tickText(value, value) }));
}

function range(first: number, last: number): number[] {
  const length = Number.isFinite(last - first) ? last - first + 1 : 0;
  return Array.from({ length }, (_, index) => first + index);
}

const plain = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 15 });

/** `size` is that of the axis's largest value, so that its ticks all read alike. */
export function tickText(value: number, size: number): string {
  const extreme = value !== 0 && (size < 1e-4 || size >= 1e7);
  return (extreme ? value.toExponential().replace("+", "") : plain.format(value)).replace(
    /-/g,
    "−",
  );
}
