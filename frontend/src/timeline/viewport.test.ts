// SPDX-License-Identifier: Apache-2.0
import fc from "fast-check";
import { expect, test } from "vitest";
import { type Limits, minSpanAt, panned, rangeOf, spanOf, viewportOf, zoomed } from "./viewport";

const limits: Limits = {
  extent: { start: -1e9, end: 9e9 },
  minSpan: minSpanAt(1e5),
  growing: false,
};
const anyTime = fc.option(fc.maxSafeInteger(), { nil: undefined });

test("whatever a URL asks for, the range is whole nanoseconds inside the trace", () => {
  fc.assert(
    fc.property(fc.record({ from: anyTime, to: anyTime, last: anyTime }), (viewport) => {
      const range = rangeOf(viewport, limits);
      expect(range.start).toBeGreaterThanOrEqual(limits.extent.start);
      expect(range.end).toBeLessThanOrEqual(limits.extent.end);
      expect(spanOf(range)).toBeGreaterThanOrEqual(40_000);
      expect(Number.isInteger(range.start) && Number.isInteger(range.end)).toBe(true);
      expect(rangeOf(viewportOf(range, limits), limits)).toEqual(range);
    }),
  );
});

test("zooming keeps the time under the pointer, and stops at a few samples", () => {
  expect(zoomed({ start: 0, end: 8e6 }, 0.5, 0.25, limits)).toEqual({ start: 1e6, end: 5e6 });
  expect(zoomed({ start: 0, end: 40_000 }, 0.5, 0.9, limits)).toEqual({ start: 0, end: 40_000 });
});

test("panning stops at the trace's end without narrowing the view", () => {
  expect(viewportOf(panned({ start: 7e9, end: 8e9 }, 5), limits)).toEqual({ from: 8e9, to: 9e9 });
});

test("a view at the end of a growing trace follows it, and any other stays put", () => {
  const growing = { ...limits, growing: true };
  const grown = { ...growing, extent: { start: -1e9, end: 12e9 } };
  const later = (start: number, end: number) => rangeOf(viewportOf({ start, end }, growing), grown);
  expect(later(8e9, 9e9)).toEqual({ start: 11e9, end: 12e9 });
  expect(later(-1e9, 9e9)).toEqual(grown.extent);
  expect(later(1e9, 2e9)).toEqual({ start: 1e9, end: 2e9 });
});
