// SPDX-License-Identifier: Apache-2.0
import { expect, test } from "vitest";
import { spansOf } from "./spans";

test("a heading does not run on into the next group", () => {
  const paths = [
    ["a", "x"],
    ["a", "y"],
    ["b", "y"],
    ["b", "y"],
  ];
  expect(spansOf(paths, 0)).toEqual([
    { start: 0, length: 2 },
    { start: 2, length: 2 },
  ]);
  expect(spansOf(paths, 1).map(({ length }) => length)).toEqual([1, 1, 2]);
});
