// SPDX-License-Identifier: Apache-2.0
import type { PowerWindow, RecentPower } from "../api/generated";

/** Readings come every 100 ms, so a longer step than this is a gap. */
const LONGEST_STEP_MS = 150;
/** Readings reach the lab in batches, a little late. Older ones are not the present. */
const FRESH_MS = 5000;

/** The newest reading, or null if it is too old to stand for the present. */
export function presentPowerW(power: RecentPower, window: PowerWindow): number | null {
  const newest = power.times_ms.at(-1);
  if (newest === undefined || window.end_ms - newest > FRESH_MS) return null;
  return power.power_w.at(-1) ?? null;
}

/** An SVG path in a box of 100 by 100, with 0 W at the bottom. It is broken at every gap. */
export function sparklinePath(power: RecentPower, window: PowerWindow): string {
  const peak = Math.max(...power.power_w) || 1;
  return power.times_ms
    .map((time, index) => {
      const joined = time - (power.times_ms[index - 1] ?? -Infinity) <= LONGEST_STEP_MS;
      const x = (100 * (time - window.start_ms)) / (window.end_ms - window.start_ms);
      const y = 100 - (100 * (power.power_w[index] ?? 0)) / peak;
      return `${joined ? "L" : "M"}${x.toFixed(2)} ${y.toFixed(1)}`;
    })
    .join("");
}
