// SPDX-License-Identifier: Apache-2.0
import { expect, test } from "vitest";
import type { TraceHeader } from "../api/generated";
import { jumpTo } from "./address";
import { type Figure, figuresFor, whyMissing, whyNoEnergy } from "./figures";

function headerOf(series: string[], total_rail: string | null = null) {
  const channels = series.map((name) => name.split(" "));
  return {
    channels: channels.map(([rail, quantity]) => ({ rail, quantity })),
    total_rail,
  } as TraceHeader;
}

const wanted = { net: false, perOperation: false, electrical: false };

test("a trace with only a current gives charge, and says why it has no energy", () => {
  const header = headerOf(["main current"]);
  const headers = figuresFor(header, wanted).map((figure) => figure.header);
  expect(headers).toEqual(["Charge", "Mean current", "Peak current"]);
  expect(whyNoEnergy(header)).toContain("current but no voltage");
  expect(whyNoEnergy(headerOf(["main current", "main voltage"]))).toBeNull();
});

test("one rail's voltage is never lent to another", () => {
  const series = ["a current", "b voltage", "c power"];
  const header = headerOf(series);
  const energy = figuresFor(header, wanted)[0] as Figure;
  expect(whyNoEnergy(header)).toContain("a, b");
  expect(whyNoEnergy(headerOf(series, "c"))).toBeNull();
  expect([undefined, "a", "b", "c"].map((rail) => whyMissing(header, rail, energy))).toEqual([
    "a rail has no power",
    "needs a voltage",
    "not recorded",
    "lacks readings",
  ]);
});

test("a jump centres on its moment, and never zooms out", () => {
  expect(jumpTo(5e9, {})).toMatchObject({ at: 5e9, from: 4e9, to: 6e9 });
  expect(jumpTo(5e9, { from: 100, to: 300 })).toMatchObject({ from: 5e9 - 100, to: 5e9 + 100 });
});
