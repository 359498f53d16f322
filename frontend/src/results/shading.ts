// SPDX-License-Identifier: Apache-2.0
import type { GridViewOutput } from "../api/generated";

const DIGITS = 3;
const MAX_DECIMALS = 6;

/** How a grid's values become shades from 0 to 1, and texts that all have the same decimals. */
export function shadingOf({
  cells,
  shades,
  log,
}: Pick<GridViewOutput, "cells" | "shades" | "log">) {
  const values = cells.flat().flatMap((cell) => cell?.value ?? []);
  const spanned = shades ?? (values.length > 0 ? values : [0]);
  const [least, most] = [Math.min(...spanned), Math.max(...spanned)];
  const warp = log && least > 0 ? Math.log : (value: number) => value;
  const span = warp(most) - warp(least);

  const every = [...values, least, most];
  const size = Math.max(...every.map(Math.abs));
  const decimals = every.every(Number.isInteger)
    ? 0
    : Math.max(0, DIGITS - 1 - Math.floor(Math.log10(size)));
  return {
    least,
    most,
    share: (value: number) =>
      span ? (warp(Math.max(least, Math.min(most, value))) - warp(least)) / span : 0.5,
    text: (value: number) =>
      decimals > MAX_DECIMALS ? value.toExponential(DIGITS - 1) : value.toFixed(decimals),
  };
}
