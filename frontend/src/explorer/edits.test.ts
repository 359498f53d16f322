// SPDX-License-Identifier: Apache-2.0
import fc from "fast-check";
import { expect, test } from "vitest";
import type { Survey } from "../api/generated";
import { KINDS } from "./address";
import { lacking, withKind, withMetrics, withSide } from "./edits";
import { BLANK, type Exhibit } from "./exhibit";

const FACTORS = { method: ["plain", "ours", "other"], task: ["a", "b", "c"], ms: [1, 2, 4] };
const UNITS = { time: "s", wait: "s", energy: "J" };

const SURVEY: Survey = {
  runs: 27,
  passed: 27,
  factors: Object.entries(FACTORS).map(([name, values]) => ({
    name,
    values,
    count: 3,
    parameter: true,
    swept: true,
  })),
  metrics: Object.entries(UNITS).map(([name, unit]) => ({
    name,
    units: [unit],
    origins: ["modelled"],
    better: null,
    runs: 27,
  })),
  suggested: null,
  observed: [],
};

const TABLE: Exhibit = {
  ...BLANK,
  metrics: ["time", "energy", "wait"],
  rows: ["method"],
  columns: ["task", "ms"],
  baseline: { where: { method: "plain" }, relation: "ratio" },
};

test("a number is one cell of the table, and not the baseline's own", () => {
  expect(withKind(TABLE, "number", SURVEY)).toMatchObject({
    metrics: ["time"],
    rows: [],
    columns: [],
    where: { method: ["ours"], task: ["a"], ms: [1] },
  });
});

test("a CDF narrows just enough factors to fit, and drops the baseline", () => {
  const { rows, columns, where, baseline } = withKind(TABLE, "cdf", SURVEY);
  expect([rows, columns, where, baseline]).toEqual([["method"], ["ms"], { task: ["a"] }, null]);
});

test("one axis keeps the metrics of one unit", () => {
  expect(withKind(TABLE, "bar", SURVEY).metrics).toEqual(["time", "wait"]);
});

test("a figure gets something along x, and no more series than it can draw", () => {
  const tall = { ...TABLE, rows: ["method", "task", "ms"], columns: [] };
  expect(withKind(tall, "line", SURVEY)).toMatchObject({
    rows: ["method", "task"],
    columns: ["ms"],
  });
});

test("no walk through the kinds pools a factor, or leaves a metric to choose", () => {
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...KINDS)), (kinds) => {
      const exhibit = kinds.reduce((last, kind) => withKind(last, kind, SURVEY), TABLE);
      const accounted = [...exhibit.rows, ...exhibit.columns, ...Object.keys(exhibit.where)];
      expect(accounted.sort()).toEqual(Object.keys(FACTORS).sort());
      expect(lacking(exhibit)).toBeUndefined();
    }),
  );
});

test("a factor that is added to one side leaves the other", () => {
  expect(withSide(TABLE, "rows", ["method", "ms"]).columns).toEqual(["task"]);
});

test("a scatter's third metric takes the place of its second", () => {
  const scatter = withKind(TABLE, "scatter", SURVEY);
  expect(withMetrics(scatter, [...scatter.metrics, "wait"]).metrics).toEqual(["time", "wait"]);
});
