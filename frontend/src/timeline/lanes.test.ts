// SPDX-License-Identifier: Apache-2.0
import fc from "fast-check";
import { expect, test } from "vitest";
import type { Measurand, TraceHeader, TraceView } from "../api/generated";
import { columnsOf, meanLine, readingAt, valueSpan } from "./curves";
import { type Curve, hiddenAtFirst, type Lane, lanesOf } from "./lanes";

const envelope = { min: [1, null, -1], max: [90, null, 3], mean: [2, null, 3] };

function lanesFor(series: string[], header: Partial<TraceHeader> = {}, raw = false): Lane[] {
  const channels = series.map((name) => {
    const [rail = "", quantity = "power"] = name.split(" ");
    return { rail, quantity: quantity as Measurand };
  });
  const view: TraceView = {
    origin: "measured",
    raw,
    times_ns: [0, 10, 50],
    end_ns: 60,
    channels: channels.map((channel) => ({ ...channel, ...envelope })),
    total: envelope,
    digital: [{ name: "awake", levels: ["both", null, "high"] }],
  };
  return lanesOf(view, { channels, sample_kind: "mean", ...header } as TraceHeader);
}

const namesOf = (lanes: Lane[]) => lanes.map(({ name }) => name);
const curveOf = (lane: Lane | undefined) => lane?.curves[0] as Curve;
const [cpu, awake] = lanesFor(["cpu"]) as [Lane, Lane];

test("a rail that is the whole board is not drawn again as the total", () => {
  expect(namesOf(lanesFor(["cpu current", "cpu"]))).toEqual(["cpu", "cpu current", "awake"]);
  expect(namesOf(lanesFor(["a", "b"]))).toEqual(["Total", "a", "b", "awake"]);
  expect(namesOf(lanesFor(["a", "b"], { total_rail: "b" }))).toEqual(["b (total)", "a", "awake"]);
});

test("of many lanes, only those that a rail's power stands for start hidden", () => {
  const rails = [..."abcdef"].flatMap((rail) => [rail, `${rail} current`]);
  const hidden = hiddenAtFirst(lanesFor([...rails, "lone current"]));
  expect(hidden).toEqual([..."abcdef"].map((rail) => `${rail}.current`));
  expect(hiddenAtFirst(lanesFor(rails.slice(0, 4)))).toEqual([]);
});

test("the line breaks exactly where a gap starts and ends, and a gap has no reading", () => {
  expect(meanLine(curveOf(cpu))).toEqual([
    [0, 10, 10, 50, 50, 60],
    [2, 2, null, null, 3, 3],
  ]);
  const levels = [5, 30, 55, 60].map((time) => readingAt(curveOf(awake), null, time));
  expect(levels).toEqual(["changing", "no reading", "high", "no reading"]);
  const drawn = columnsOf(curveOf(cpu), { start: 0, end: 60 }, 6);
  expect(drawn.map((column) => column?.high)).toEqual([90, ...Array(4).fill(undefined), 3]);
});

test("single samples are steps if they are means, and joined if they are instants", () => {
  const points = (sample_kind: "mean" | "instant") =>
    meanLine(curveOf(lanesFor(["cpu"], { sample_kind }, true)[0]))[0].length;
  expect([points("mean"), points("instant")]).toEqual([6, 3]);
});

test("between joined samples, the pointer reads the nearer", () => {
  const values = [1, 5];
  const curve = { edges: [0, 10, 11], min: values, max: values, mean: values, raw: true };
  const read = (holds: boolean) => [4, 6].map((t) => readingAt({ ...curve, holds }, "W", t));
  expect([...read(false), ...read(true)]).toEqual(["1 W", "5 W", "1 W", "1 W"]);
});

test("the axis reaches the spikes that are in view, and zero unless it is to fit", () => {
  expect(valueSpan(cpu, { start: 0, end: 60 }, false)).toEqual([-1 - 4.55, 90 + 4.55]);
  expect(valueSpan(cpu, { start: 2, end: 8 }, false)).toEqual([0, 94.5]);
  expect(valueSpan(cpu, { start: 2, end: 8 }, true)).toEqual([1 - 4.45, 90 + 4.45]);
  expect(valueSpan(cpu, { start: 20, end: 55 }, true)).toEqual([-1.2, 3.2]);
  expect(valueSpan(cpu, { start: 20, end: 30 }, true)).toEqual([0, 1]);
});

test("however narrow a bucket is, its extremes reach a pixel", () => {
  const bucket = fc.record({ length: fc.nat(1000), high: fc.nat(), depth: fc.nat() });
  const buckets = fc.array(bucket, { minLength: 1, maxLength: 200 });
  fc.assert(
    fc.property(buckets, fc.integer({ min: 1, max: 50 }), (buckets, pixels) => {
      const edges = [0];
      for (const { length } of buckets) edges.push((edges.at(-1) as number) + length);
      const max = buckets.map(({ high }) => high);
      const min = buckets.map(({ high, depth }) => high - depth);
      const curve = { edges, min, max, mean: max, raw: false, holds: true };
      const range = { start: 0, end: (edges.at(-1) as number) + 1 };
      const drawn = columnsOf(curve, range, pixels).filter((column) => column !== undefined);
      expect(Math.max(...drawn.map(({ high }) => high))).toBe(Math.max(...max));
      expect(Math.min(...drawn.map(({ low }) => low))).toBe(Math.min(...min));
    }),
  );
});
