// SPDX-License-Identifier: Apache-2.0
import { expect, test } from "vitest";
import { listOf, localPath, oneOf, positive, searchOf } from "./search";

test("sign-in returns only to a path of this site", () => {
  const elsewhere = ["//other", "/\\other", "/\t/other", "https://other", "javascript:0", 5];
  expect(elsewhere.map(localPath).filter(Boolean)).toEqual([]);
  expect(localPath("/runs/1?tab=log")).toBe("/runs/1?tab=log");
});

test("nonsense in a URL reads as absent", () => {
  const read = searchOf({ page: positive, tab: oneOf(["log"]) });
  expect(read({ page: 2, tab: "log" })).toEqual({ page: 2, tab: "log" });
  for (const page of [0, 1.5, "x", 1e99]) expect(read({ page, tab: "x" })).toEqual({});
});

test("a list keeps its order, and what makes sense of it", () => {
  const read = listOf(positive);
  expect([[3, "x", 1, 3, -2], 7, [], undefined].map(read)).toEqual([[3, 1], [7], [], undefined]);
});
