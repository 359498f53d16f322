// SPDX-License-Identifier: Apache-2.0
import type { Phase } from "../api/generated";
import { fractionAt, type Range } from "./viewport";

export type PlacedPhase = { phase: Phase; range: Range; row: number };

/** Gives each phase the first row that is free. One that has not ended runs to the trace's end. */
export function stackPhases(phases: Phase[], traceEnd: number): PlacedPhase[] {
  const rowEnds: number[] = [];
  return phases.map((phase) => {
    const range = {
      start: phase.start_ns,
      end: Math.max(phase.start_ns, phase.end_ns ?? traceEnd),
    };
    const free = rowEnds.findIndex((end) => end <= range.start);
    const row = free < 0 ? rowEnds.length : free;
    rowEnds[row] = range.end;
    return { phase, range, row };
  });
}

/** Of marks that are in view, in order of time, those that reach a pixel not yet drawn in their row. */
export function worthDrawing<T extends { range: Range; row: number }>(
  marks: T[],
  view: Range,
  pixels: number,
): T[] {
  const drawnTo: number[] = [];
  return marks.filter(({ range, row }) => {
    if (range.end < view.start || range.start > view.end) return false;
    const lastPixel = Math.floor(fractionAt(view, range.end) * pixels);
    if (lastPixel === drawnTo[row]) return false;
    drawnTo[row] = lastPixel;
    return true;
  });
}
