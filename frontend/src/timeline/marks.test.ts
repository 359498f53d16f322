// SPDX-License-Identifier: Apache-2.0
import { expect, test } from "vitest";
import { crowdsOf, MAX_ROWS, stackPhases } from "./marks";

const phase = (start_ns: number, end_ns: number | null) => ({
  name: "p",
  start_ns,
  end_ns,
  uncertainty_ns: null,
  operations: 1,
});
const many = (count: number, make: (i: number) => ReturnType<typeof phase>) =>
  stackPhases(
    Array.from({ length: count }, (_, i) => make(i)),
    1e6,
  );

test("a nested phase goes beneath, and an open one runs to the end", () => {
  const placed = stackPhases([phase(0, 10), phase(2, 4), phase(4, 6), phase(10, null)], 30);
  expect(placed.map(({ row, range }) => [row, range.end])).toEqual([
    [0, 10],
    [1, 4],
    [1, 6],
    [0, 30],
  ]);
});

test("phases too fine to tell apart are drawn as one, and part again when near", () => {
  const fine = many(10_000, (i) => phase(i * 10, i * 10 + 5));
  const counts = (end: number) => crowdsOf(fine, { start: 0, end }, 100).map(({ count }) => count);
  expect(counts(49_999)).toEqual([5000]);
  expect(counts(39)).toEqual([1, 1, 1, 1]);
});

test("thousands of overlapping phases take a few rows and a few bars, and none is lost", () => {
  const crowds = crowdsOf(
    many(5000, (i) => phase(i, 9000 + i)),
    { start: 0, end: 15_000 },
    1000,
  );
  expect(Math.max(...crowds.map(({ row }) => row))).toBe(MAX_ROWS - 1);
  expect(crowds.length).toBeLessThan(10);
  expect(crowds.reduce((sum, { count }) => sum + count, 0)).toBe(5000);
});
