// SPDX-License-Identifier: Apache-2.0
import { expect, test } from "vitest";
import type { Curve } from "../timeline/lanes";
import { overlaid, sharedPart, unionOf } from "./lineup";

test("the plot spans any trace's time, and differences only what all share", () => {
  const extents = [
    { start_ns: -5, end_ns: 10 },
    { start_ns: -2, end_ns: 30 },
  ];
  expect(unionOf(extents)).toEqual({ start: -5, end: 30 });
  expect(sharedPart({ start: 0, end: 30 }, extents)).toEqual({ start: 0, end: 10 });
  expect(sharedPart({ start: 10, end: 30 }, extents)).toBeNull();
});

test("a lane that one trace lacks comes later, and keeps each curve in its trace's place", () => {
  const lane = (key: string, value: number) => ({
    key,
    name: key,
    unit: "W",
    curves: [{ mean: [value] } as Curve],
  });
  const lanes = overlaid([[lane("power", 1), lane("current", 2)], [lane("current", 3)]]);
  expect(lanes.map(({ key, curves }) => [key, ...curves.map(({ mean }) => mean)])).toEqual([
    ["current", [2], [3]],
    ["power", [1], []],
  ]);
});
