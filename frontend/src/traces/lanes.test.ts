// SPDX-License-Identifier: Apache-2.0
import { expect, test } from "vitest";
import type { TraceView } from "../api/generated";
import { bucketAt, type Lane, lanesOf, meanLine, valueSpan } from "./lanes";
import { stackPhases, worthDrawing } from "./marks";

const envelope = { min: [1, null, -1], max: [90, null, 3], mean: [2, null, 3] };
const view: TraceView = {
  origin: "measured",
  raw: false,
  times_ns: [0, 10, 50],
  end_ns: 60,
  channels: [
    { rail: "cpu", quantity: "power", ...envelope },
    { rail: "cpu", quantity: "current", ...envelope },
  ],
  total: envelope,
  digital: [{ name: "awake", levels: ["both", null, "high"] }],
};
const [cpu, , awake] = lanesOf(view, "instant") as [Lane, Lane, Lane];

test("a lone rail is not drawn again as the total", () => {
  const named = lanesOf(view, "mean").map(({ name, unit }) => [name, unit]);
  expect(named).toEqual([
    ["cpu", "W"],
    ["cpu current", "A"],
    ["awake", null],
  ]);
});

test("the line breaks exactly where a gap starts and ends", () => {
  expect(meanLine(cpu)).toEqual([
    [0, 10, 10, 50, 50, 60],
    [2, 2, null, null, 3, 3],
  ]);
  expect([awake.min, awake.max]).toEqual([
    [0, null, 1],
    [1, null, 1],
  ]);
});

test("single samples are steps if they are means, and joined if they are instants", () => {
  const points = (kind: "mean" | "instant") =>
    meanLine(lanesOf({ ...view, raw: true }, kind)[0] as Lane)[0].length;
  expect([points("mean"), points("instant")]).toEqual([6, 3]);
});

test("the axis reaches the spikes that are in view, and zero", () => {
  expect(valueSpan(cpu, { start: 0, end: 60 })).toEqual([-1, 90]);
  expect(valueSpan(cpu, { start: 2, end: 8 })).toEqual([0, 90]);
  expect(valueSpan(cpu, { start: 20, end: 55 })).toEqual([-1, 3]);
  expect([-1, 0, 10, 60].map((time) => bucketAt(cpu, time))).toEqual([null, 0, 1, null]);
});

const phase = (start_ns: number, end_ns: number | null) => ({
  name: "p",
  start_ns,
  end_ns,
  uncertainty_ns: null,
  operations: 1,
});

test("a nested phase goes beneath, and an open one runs to the end", () => {
  const placed = stackPhases([phase(0, 10), phase(2, 4), phase(4, 6), phase(10, null)], 30);
  expect(placed.map(({ row, range }) => [row, range.end])).toEqual([
    [0, 10],
    [1, 4],
    [1, 6],
    [0, 30],
  ]);
});

test("a crowd of phases draws one to a pixel", () => {
  const crowd = stackPhases(
    Array.from({ length: 10_000 }, (_, i) => phase(i * 10, i * 10 + 5)),
    1e5,
  );
  expect(worthDrawing(crowd, { start: 0, end: 50_000 - 1 }, 100)).toHaveLength(100);
});
