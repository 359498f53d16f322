// SPDX-License-Identifier: Apache-2.0
const PREFIXES = ["p", "n", "µ", "m", "", "k", "M", "G"];
const UNPREFIXED = PREFIXES.indexOf("");
const SI_UNITS = new Set(["W", "J", "A", "V", "C", "Hz", "s"]);
const BYTE_UNITS = ["B", "KiB", "MiB", "GiB", "TiB"];
const DIGITS = 4;

const whole = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });

/** Four significant digits, except that no digit before the point is ever dropped. */
export function formatNumber(value: number): string {
  const size = Math.abs(value);
  if (size === 0) return "0";
  if (size < 1e-4 || size >= 1e15) return value.toExponential(DIGITS - 1);
  if (Number.isInteger(value) || size >= 999.95) return whole.format(value);
  return value.toPrecision(DIGITS);
}

/** The prefixed unit in which a value of this size reads best, and how many units that is. */
export function scaleFor(size: number, unit: string): { unit: string; factor: number } {
  if (!SI_UNITS.has(unit) || size === 0) return { unit, factor: 1 };
  const exponent = Number(size.toExponential(DIGITS - 1).split("e")[1]);
  const largest = unit === "s" ? 0 : PREFIXES.length - 1 - UNPREFIXED;
  const thousands = Math.max(-UNPREFIXED, Math.min(largest, Math.floor(exponent / 3)));
  return { unit: PREFIXES[UNPREFIXED + thousands] + unit, factor: Number(`1e${3 * thousands}`) };
}

export function formatValue(value: number, unit: string): string {
  const scale = scaleFor(Math.abs(value), unit);
  // Division leaves noise in the last bits, which would make a whole number look inexact.
  const scaled = scale.factor === 1 ? value : Number((value / scale.factor).toPrecision(14));
  return `${formatNumber(scaled)} ${scale.unit}`.trimEnd();
}

export function formatNs(durationNs: number): string {
  return formatValue(durationNs / 1e9, "s");
}

export function formatBytes(bytes: number): string {
  const power = Math.min(BYTE_UNITS.length - 1, Math.floor(Math.log2(Math.max(bytes, 1)) / 10));
  return `${(bytes / 1024 ** power).toFixed(power ? 1 : 0)} ${BYTE_UNITS[power]}`;
}

export function formatCount(count: number, noun: string): string {
  return `${whole.format(count)} ${noun}${count === 1 ? "" : "s"}`;
}
