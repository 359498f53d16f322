// SPDX-License-Identifier: Apache-2.0
import type { Phase } from "../api/generated";
import { fractionAt, type Range } from "./viewport";

/** Phases that nest or overlap more deeply than this share the last row. */
export const MAX_ROWS = 6;
/** Marks narrower and nearer than this cannot be told apart, or pointed at. */
const CROWD_PX = 3;

export type Mark = { range: Range; row: number };
export type PlacedPhase = Mark & { phase: Phase };

/** Gives each phase the first row that is free. One that has not ended runs to the trace's end. */
export function stackPhases(phases: Phase[], traceEnd: number, zero = 0): PlacedPhase[] {
  const rowEnds: number[] = [];
  return phases.map((phase) => {
    const end = Math.max(phase.start_ns, phase.end_ns ?? traceEnd);
    const range = { start: phase.start_ns - zero, end: end - zero };
    const free = rowEnds.findIndex((end) => end <= range.start);
    const row = free < 0 ? Math.min(rowEnds.length, MAX_ROWS - 1) : free;
    rowEnds[row] = Math.max(range.end, rowEnds[row] ?? range.end);
    return { phase, range, row };
  });
}

/** One mark, or several that are drawn as one. */
export type Crowd<T> = Mark & { first: T; count: number };

/** The marks in view. They must be in order of start. */
export function crowdsOf<T extends Mark>(marks: T[], view: Range, pixels: number): Crowd<T>[] {
  const pixelOf = (time: number) => fractionAt(view, time) * pixels;
  const crowds: Crowd<T>[] = [];
  const open: (Crowd<T> | undefined)[] = [];
  const wideTo: number[] = [];
  for (const mark of marks) {
    const { range, row } = mark;
    if (range.end < view.start || range.start > view.end) continue;
    const [left, right] = [pixelOf(range.start), pixelOf(range.end)];
    // Only in the last row can a mark start under another.
    const blends = right - left < CROWD_PX || left < (wideTo[row] ?? -Infinity);
    const crowd = open[row];
    if (crowd && blends && left - pixelOf(crowd.range.end) < CROWD_PX) {
      crowd.range = { start: crowd.range.start, end: Math.max(crowd.range.end, range.end) };
      crowd.count++;
    } else {
      const own = { first: mark, count: 1, range, row };
      crowds.push(own);
      open[row] = blends ? own : undefined;
    }
    wideTo[row] = Math.max(right, wideTo[row] ?? right);
  }
  return crowds;
}

/** CSS that places a range within the view, cut off at the view's edges. */
export function placing(view: Range, { start, end }: Range) {
  const percent = (time: number) => 100 * Math.max(0, Math.min(1, fractionAt(view, time)));
  return { left: `${percent(start)}%`, width: `${percent(end) - percent(start)}%` };
}

/** CSS for a label that covers a place in the view, and never sticks out of either side. */
export function labelAt(fraction: number) {
  return { left: `${100 * fraction}%`, translate: `${-100 * fraction}%` };
}
