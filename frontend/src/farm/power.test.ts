// SPDX-License-Identifier: Apache-2.0
import { expect, test } from "vitest";
import type { RecentPower } from "../api/generated";
import { presentPowerW, sparklinePath } from "./power";

const power: RecentPower = {
  board: "one",
  origin: "measured",
  times_ms: [1000, 1100, 5000, 5100],
  power_w: [1, 2, 4, 3],
};
const until = (end_ms: number) => ({ start_ms: 0, end_ms, boards: [power] });

test("an old reading is no reading", () => {
  expect(presentPowerW(power, until(6000))).toBe(3);
  expect(presentPowerW(power, until(20_000))).toBeNull();
});

test("the sparkline does not bridge a gap", () => {
  expect(sparklinePath(power, until(10_000))).toBe("M10.00 75.0L11.00 50.0M50.00 0.0L51.00 25.0");
});
