// SPDX-License-Identifier: Apache-2.0
import { expect, test } from "vitest";
import { nearest, valuesOf } from "./choosing";
import { shadingOf } from "./shading";

const row = (...values: number[]) => [[...values.map((value) => ({ value, marked: false })), null]];

test("a grid's shades span its values, or the range that it gives", () => {
  const own = shadingOf({ cells: row(0.02, 0.5, 0.26), shades: null, log: false });
  expect([0.02, 0.26, 0.5].map(own.share)).toEqual([0, expect.closeTo(0.5), 1]);
  expect([0.02, 0.5].map(own.text)).toEqual(["0.020", "0.500"]);

  const given = shadingOf({ cells: row(8, 64), shades: [2, 32], log: true });
  expect(given.share(8)).toBeCloseTo(0.5);
  expect([given.share(64), given.text(64)]).toEqual([1, "64"]);
});

test("a grid that is flat, empty or unfit for logarithms still has shades", () => {
  expect(shadingOf({ cells: row(4, 4), shades: null, log: true }).share(4)).toBe(0.5);
  expect(shadingOf({ cells: row(), shades: null, log: false })).toMatchObject({
    least: 0,
    most: 0,
  });
  expect(shadingOf({ cells: row(0, 4), shades: null, log: true }).share(1)).toBe(0.25);
});

test("a choice moves to the nearest run that has the value", () => {
  const first = { run_id: 1, values: ["a", "100", "x"] };
  const choices = [
    first,
    { run_id: 2, values: ["b", "20", "y"] },
    { run_id: 3, values: ["b", "100", "y"] },
  ];
  expect(valuesOf(choices, 1)).toEqual(["20", "100"]);
  expect(nearest(choices, first, 0, "b").run_id).toBe(3);
  expect(nearest(choices, first, 1, "20").run_id).toBe(2);
});
