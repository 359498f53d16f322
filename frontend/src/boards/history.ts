// SPDX-License-Identifier: Apache-2.0
import type { BoardHistory } from "../api/generated";

/** Where a step lies in a strip of width 1. The first and last may be cut short. */
export function place({ start_ms, end_ms, step_ms }: BoardHistory, stepStartMs: number) {
  const at = (ms: number) => Math.min(1, Math.max(0, (ms - start_ms) / (end_ms - start_ms)));
  return { x: at(stepStartMs), width: at(stepStartMs + step_ms) - at(stepStartMs) };
}

/** Each step's states, stacked in a strip of height 1. */
export function stateBars(history: BoardHistory) {
  return history.states.flatMap(({ start_ms, shares }) => {
    let y = 1;
    return Object.entries(shares).map(([state, height]) => {
      y -= height;
      return { state, ...place(history, start_ms), y, height };
    });
  });
}

/** Of the steps that were recorded, largest first. */
export function overallShares({ states }: BoardHistory): [state: string, share: number][] {
  const totals = new Map<string, number>();
  for (const [state, share] of states.flatMap(({ shares }) => Object.entries(shares))) {
    totals.set(state, (totals.get(state) ?? 0) + share / states.length);
  }
  return [...totals].sort(([, a], [, b]) => b - a);
}
