// SPDX-License-Identifier: Apache-2.0
/**
 * Scrolling that is counted in rows. Millions of rows are taller than a browser lets an element be,
 * so nothing has their height: `top` says which row is first in view, and may have a fraction.
 */

export const ROW_PX = 20;
const SHORTEST_THUMB_PX = 28;
/** Rows are asked for in steps of this many, with a step to spare on either side. */
const STEP = 40;

/** How many rows there are, and how many fit. The last that fits may be cut. */
export type Extent = { total: number; fitting: number };

/** Some neighbouring rows of a list. */
export type Slice<T> = { total: number; offset: number; rows: T[] };

export function clamp(value: number, least: number, most: number): number {
  return Math.max(least, Math.min(most, value));
}

function lastTop({ total, fitting }: Extent): number {
  return Math.max(0, total - fitting);
}

export function confined(top: number, extent: Extent): number {
  return clamp(top, 0, lastTop(extent));
}

/** Scrolls as little as shows the whole row. */
export function nudged(top: number, row: number, extent: Extent): number {
  return confined(clamp(top, row + 1 - extent.fitting, row), extent);
}

/** A row that is out of sight comes to the middle. */
export function revealed(top: number, row: number, extent: Extent): number {
  const now = confined(top, extent);
  const inSight = row + 1 > now && row < now + extent.fitting;
  return inSight
    ? nudged(now, row, extent)
    : confined(row - Math.floor(extent.fitting / 2), extent);
}

export function wheelRows(wheel: { deltaY: number; deltaMode: number }, fitting: number): number {
  const [pixel, line, page] = [1 / ROW_PX, 1, fitting];
  return wheel.deltaY * ([pixel, line, page][wheel.deltaMode] ?? pixel);
}

function thumbLength({ total, fitting }: Extent, trackPx: number): number {
  return Math.min(trackPx, Math.max(SHORTEST_THUMB_PX, (trackPx * fitting) / Math.max(1, total)));
}

/** The scrollbar's thumb, in pixels along its track. */
export function thumbOf(top: number, extent: Extent, trackPx: number) {
  const length = thumbLength(extent, trackPx);
  return { length, start: ((trackPx - length) * confined(top, extent)) / (lastTop(extent) || 1) };
}

/** Where a thumb that was dragged to start here scrolls to. */
export function topAtThumb(startPx: number, extent: Extent, trackPx: number): number {
  const fraction = startPx / (trackPx - thumbLength(extent, trackPx) || 1);
  return fraction >= 1 ? lastTop(extent) : confined(Math.round(fraction * lastTop(extent)), extent);
}

/** The rows to ask for. It changes only once in a while as `top` moves. */
export function wantedAt(top: number, fitting: number, most: number) {
  const offset = Math.max(0, (Math.floor(top / STEP) - 1) * STEP);
  return { offset, limit: Math.min(most, (Math.ceil(fitting / STEP) + 3) * STEP) };
}

/** While the rows at `top` are on their way, the nearest of those at hand are drawn. */
export function drawnTop(top: number, fitting: number, { offset, rows }: Slice<unknown>): number {
  return clamp(top, offset, offset + Math.max(0, rows.length - fitting));
}

/** The list with one more row, which goes before the one that is now at `row`. */
export function withGuest<T>({ total, offset, rows }: Slice<T>, row: number, guest: T): Slice<T> {
  if (row < offset) return { total: total + 1, offset: offset + 1, rows };
  const within = row <= offset + rows.length;
  return { total: total + 1, offset, rows: within ? rows.toSpliced(row - offset, 0, guest) : rows };
}

/** The row that a key moves to, or undefined if it is not such a key. */
export function rowAfterKey(key: string, from: number | null, top: number, extent: Extent) {
  const page = Math.max(1, Math.floor(extent.fitting) - 1);
  const by = (rows: number) => (from === null ? Math.ceil(top) : from + rows);
  const rows: Record<string, number> = {
    ArrowDown: by(1),
    j: by(1),
    ArrowUp: by(-1),
    k: by(-1),
    PageDown: by(page),
    PageUp: by(-page),
    Home: 0,
    g: 0,
    End: extent.total,
    G: extent.total,
  };
  const row = rows[key];
  return row === undefined || extent.total === 0 ? undefined : clamp(row, 0, extent.total - 1);
}
