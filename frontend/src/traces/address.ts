// SPDX-License-Identifier: Apache-2.0
import { integer, type Search, text } from "../shell/search";
import { NO_SELECTION, TIMELINE_QUERY, WHOLE_TRACE } from "../timeline/address";
import { type Range, rangeBetween } from "../timeline/viewport";

/** The part of a URL's query that says what a trace's viewer shows. */
export const VIEWER_QUERY = {
  ...TIMELINE_QUERY,
  /** The phase in which the board was idle, or else the range. */
  idle: text,
  idle_from: integer,
  idle_to: integer,
  /** The phase whose rails and occurrences are listed. */
  phase: text,
};

export type ViewerView = Search<typeof VIEWER_QUERY>;

/** The name of the phases, or the range, in which the board was idle. */
export type Baseline = string | Range | null;

export function baselineOf({ idle, idle_from, idle_to }: ViewerView): Baseline {
  return idle ?? rangeBetween(idle_from, idle_to);
}

export function withBaseline(baseline: Baseline): ViewerView {
  const range = typeof baseline === "string" ? null : baseline;
  const idle = typeof baseline === "string" ? baseline : undefined;
  return { idle, idle_from: range?.start, idle_to: range?.end };
}

/** Forgets what means nothing on another trace. */
export const ANOTHER_TRACE: ViewerView = {
  ...WHOLE_TRACE,
  ...NO_SELECTION,
  ...withBaseline(null),
  at: undefined,
  phase: undefined,
};

const JUMP_SPAN_NS = 2e9;

/** Points out a moment, and centres on it without zooming out. */
export function jumpTo(at: number, { from = -Infinity, to = Infinity }: ViewerView): ViewerView {
  const half = Math.ceil(Math.min(JUMP_SPAN_NS, Math.abs(to - from)) / 2);
  return { ...WHOLE_TRACE, at, from: at - half, to: at + half };
}
