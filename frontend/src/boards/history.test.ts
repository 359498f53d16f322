// SPDX-License-Identifier: Apache-2.0
import { expect, test } from "vitest";
import type { BoardHistory } from "../api/generated";
import { overallShares, stateBars } from "./history";

const history: BoardHistory = {
  start_ms: 1000,
  end_ms: 2000,
  step_ms: 250,
  states: [
    { start_ms: 875, shares: { idle: 1 } },
    { start_ms: 1500, shares: { idle: 0.5, busy: 0.5 } },
  ],
  power: [],
  attempts: {},
};

test("steps are cut at the edge, stacked, and leave unrecorded time blank", () => {
  expect(stateBars(history)).toEqual([
    { state: "idle", x: 0, width: 0.125, y: 0, height: 1 },
    { state: "idle", x: 0.5, width: 0.25, y: 0.5, height: 0.5 },
    { state: "busy", x: 0.5, width: 0.25, y: 0, height: 0.5 },
  ]);
});

test("unrecorded time counts for no state", () => {
  expect(overallShares(history)).toEqual([
    ["idle", 0.75],
    ["busy", 0.25],
  ]);
});
