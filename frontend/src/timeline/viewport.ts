// SPDX-License-Identifier: Apache-2.0
/** Which part of a trace is in view. Times are whole nanoseconds on the trace's clock. */

/** Holds its start but not its end. */
export type Range = { start: number; end: number };

/**
 * What the user asked to see, in a form that suits a URL: a fixed range `from` and `to`, the
 * `last` so many nanoseconds of a growing trace, or with none of these the whole trace.
 */
export type Viewport = { from?: number; to?: number; last?: number };

export type Limits = {
  extent: Range;
  /** The narrowest view: a few samples. */
  minSpan: number;
  growing: boolean;
};

const SAMPLES_IN_NARROWEST_VIEW = 4;

export function minSpanAt(rateHz: number | null): number {
  return Math.ceil(SAMPLES_IN_NARROWEST_VIEW * (rateHz ? 1e9 / rateHz : 1));
}

export function spanOf({ start, end }: Range): number {
  return end - start;
}

/** Where a time lies in a range, from 0 to 1. */
export function fractionAt(range: Range, time: number): number {
  return (time - range.start) / spanOf(range);
}

export function timeAt(range: Range, fraction: number): number {
  return range.start + fraction * spanOf(range);
}

/** The time at a place in the view, to no more digits than its pixels tell apart. */
export function roundedTimeAt(range: Range, fraction: number, pixels: number): number {
  const grain = 10 ** Math.max(0, Math.floor(Math.log10(spanOf(range) / pixels)));
  const time = Math.round(timeAt(range, fraction) / grain) * grain;
  return Math.max(range.start, Math.min(range.end, time));
}

/** Null unless both ends are given, in order. */
export function rangeBetween(start: number | undefined, end: number | undefined): Range | null {
  return start !== undefined && end !== undefined && start < end ? { start, end } : null;
}

/** The range with one edge moved, unless that would leave nothing of it. */
export function withEdge(range: Range, edge: keyof Range, time: number): Range | null {
  return edge === "start" ? rangeBetween(time, range.end) : rangeBetween(range.start, time);
}

function clampSpan(span: number, { extent, minSpan }: Limits): number {
  return Math.min(spanOf(extent), Math.max(minSpan, Math.round(span)));
}

/** The nearest range that lies inside the trace and is not too narrow. */
function confine(range: Range, limits: Limits): Range {
  const span = clampSpan(spanOf(range), limits);
  const centred = Math.round(range.start + (spanOf(range) - span) / 2);
  const start = Math.max(limits.extent.start, Math.min(centred, limits.extent.end - span));
  return { start, end: start + span };
}

export function rangeOf({ from, to, last }: Viewport, limits: Limits): Range {
  const { start, end } = limits.extent;
  return confine(
    { start: last ? end - last : (from ?? start), end: last ? end : (to ?? end) },
    limits,
  );
}

export function isFollowing({ to, last }: Viewport, { growing }: Limits): boolean {
  return growing && (last !== undefined || to === undefined);
}

export function fixedViewport(wanted: Range, limits: Limits): Viewport {
  const { start, end } = confine(wanted, limits);
  return { from: start, to: end };
}

/** A range that reaches the end of a growing trace goes on following it. */
export function viewportOf(wanted: Range, limits: Limits): Viewport {
  const range = confine(wanted, limits);
  if (spanOf(range) === spanOf(limits.extent)) return {};
  if (limits.growing && range.end === limits.extent.end) return { last: spanOf(range) };
  return fixedViewport(range, limits);
}

/** Multiplies the span, and keeps the time at `anchor` (a fraction of the view) where it is. */
export function zoomed(range: Range, factor: number, anchor: number, limits: Limits): Range {
  // Rounding away from the present span lets the smallest step move the narrowest view.
  const span = clampSpan((factor > 1 ? Math.ceil : Math.floor)(spanOf(range) * factor), limits);
  const start = timeAt(range, anchor) - anchor * span;
  return { start, end: start + span };
}

/** Moves by a fraction of the view; later if it is positive. */
export function panned(range: Range, fraction: number): Range {
  const shift = fraction * spanOf(range);
  return { start: range.start + shift, end: range.end + shift };
}
