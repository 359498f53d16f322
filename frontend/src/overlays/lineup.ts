// SPDX-License-Identifier: Apache-2.0
import type { Lane } from "../timeline/lanes";
import { type Range, rangeBetween } from "../timeline/viewport";

type Extent = { start_ns: number; end_ns: number };

/** The time that any of the traces covers. */
export function unionOf(extents: Extent[]): Range {
  return {
    start: Math.min(...extents.map(({ start_ns }) => start_ns)),
    end: Math.max(...extents.map(({ end_ns }) => end_ns)),
  };
}

/** The part of a range that all of the traces cover, if there is one. */
export function sharedPart(range: Range, extents: Extent[]): Range | null {
  return rangeBetween(
    Math.max(range.start, ...extents.map(({ start_ns }) => start_ns)),
    Math.min(range.end, ...extents.map(({ end_ns }) => end_ns)),
  );
}

const NOTHING = { edges: [], min: [], max: [], mean: [], raw: false, holds: true };

/** Every trace's lanes, with a curve for each trace. Those that more traces have come first. */
export function overlaid(lanesByTrace: Lane[][]): Lane[] {
  const heads = new Map(lanesByTrace.flat().map((lane) => [lane.key, lane]));
  const merged = [...heads.values()].map((head) => ({
    ...head,
    curves: lanesByTrace.map(
      (lanes) => lanes.find(({ key }) => key === head.key)?.curves[0] ?? NOTHING,
    ),
  }));
  const lacking = ({ curves }: Lane) => curves.filter((curve) => curve === NOTHING).length;
  return merged.sort((a, b) => lacking(a) - lacking(b));
}
