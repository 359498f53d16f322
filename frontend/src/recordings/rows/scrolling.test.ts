// SPDX-License-Identifier: Apache-2.0
import fc from "fast-check";
import { expect, test } from "vitest";
import {
  confined,
  drawnTop,
  nudged,
  revealed,
  rowAfterKey,
  thumbOf,
  topAtThumb,
  wantedAt,
  wheelRows,
  withGuest,
} from "./scrolling";

const HUGE = { total: 2 ** 24, fitting: 25.5 };
const TRACK_PX = 510;

const fraction = fc.double({ min: 0, max: 1, noNaN: true });
const scenes = fc
  .tuple(
    fc.oneof(fc.integer({ min: 1, max: 300 }), fc.integer({ min: 1, max: 2 ** 25 })),
    fc.integer({ min: 8, max: 480 }),
    fraction,
    fraction,
  )
  .map(([total, quarters, scrolled, chosen]) => {
    const extent = { total, fitting: quarters / 4 };
    const top = confined(Math.round(4 * scrolled * total) / 4, extent);
    return { extent, top, row: Math.round(chosen * (total - 1)) };
  });

test("the thumb reaches the first, the middle and the last of 16 million rows", () => {
  const { length } = thumbOf(0, HUGE, TRACK_PX);
  expect(length).toBe(28);
  expect(topAtThumb(-5, HUGE, TRACK_PX)).toBe(0);
  expect(topAtThumb((TRACK_PX - length) / 2, HUGE, TRACK_PX)).toBe(2 ** 23 - 13);
  expect(topAtThumb(TRACK_PX - length, HUGE, TRACK_PX) + HUGE.fitting).toBe(2 ** 24);
});

test("the thumb stays on its track, and grasping it does not scroll", () => {
  fc.assert(
    fc.property(scenes, ({ extent, top }) => {
      const { start, length } = thumbOf(top, extent, TRACK_PX);
      expect(start).toBeGreaterThanOrEqual(0);
      expect(start + length).toBeLessThanOrEqual(TRACK_PX + 1e-9);
      expect(Math.abs(topAtThumb(start, extent, TRACK_PX) - top)).toBeLessThan(0.51);
    }),
  );
});

test("the wheel moves by rows, whatever unit it counts in", () => {
  expect([0, 1, 2].map((deltaMode) => wheelRows({ deltaY: 10, deltaMode }, 30))).toEqual([
    0.5, 10, 300,
  ]);
});

test("a row that is brought into view is whole, and one that was whole does not move", () => {
  fc.assert(
    fc.property(scenes, fc.constantFrom(nudged, revealed), ({ extent, top, row }, bring) => {
      const shows = (at: number) => row >= at && row + 1 <= at + extent.fitting;
      const after = bring(top, row, extent);
      expect(shows(after)).toBe(true);
      if (shows(top)) expect(after).toBe(top);
    }),
  );
  expect(nudged(0, 1000, HUGE)).toBe(975.5);
  expect(revealed(0, 1000, HUGE)).toBe(988);
});

test("what is asked for covers the view, so that it is drawn in its place", () => {
  fc.assert(
    fc.property(scenes, ({ extent: { total, fitting }, top }) => {
      const { offset, limit } = wantedAt(top, fitting, 256);
      const rows = new Array(Math.min(limit, total - offset));
      expect(limit).toBeLessThanOrEqual(256);
      expect(drawnTop(top, fitting, { total, offset, rows })).toBe(top);
    }),
  );
});

test("after a jump, the rows at hand fill the view", () => {
  const slice = { total: HUGE.total, offset: 400, rows: new Array(160) };
  expect(drawnTop(9e6, 25, slice)).toBe(535);
  expect(drawnTop(0, 25, slice)).toBe(400);
});

test("any slice with a guest is a slice of the whole list with that guest", () => {
  const upTo = fc.nat(12);
  fc.assert(
    fc.property(upTo, upTo, upTo, (offset, length, row) => {
      const all = Array.from({ length: 12 }, (_, index) => index);
      const slice = { total: 12, offset, rows: all.slice(offset, offset + length) };
      const made = withGuest(slice, row, -1);
      const whole = [...all.slice(0, row), -1, ...all.slice(row)];
      expect(made.total).toBe(13);
      expect(made.rows).toEqual(whole.slice(made.offset, made.offset + made.rows.length));
      expect(made.rows.filter((item) => item >= 0)).toEqual(slice.rows);
    }),
  );
});

test("keys move by rows and pages, and start at the top of the view", () => {
  const after = (key: string, from: number | null) => rowAfterKey(key, from, 99.5, HUGE);
  expect(["j", "k", "PageDown", "Home", "End", "x"].map((key) => after(key, 9e6))).toEqual([
    9_000_001,
    8_999_999,
    9_000_024,
    0,
    2 ** 24 - 1,
    undefined,
  ]);
  expect([after("ArrowUp", 0), after("ArrowDown", null)]).toEqual([0, 100]);
  expect(rowAfterKey("End", null, 0, { total: 0, fitting: 10 })).toBeUndefined();
});
