// SPDX-License-Identifier: Apache-2.0
import fc from "fast-check";
import { expect, test } from "vitest";
import { formatElapsed } from "./time";
import { formatBytes, formatValue } from "./units";

test.each([
  [0, "W", "0 W"],
  [0.57512, "W", "575.1 mW"],
  [0.99996, "W", "1.000 W"],
  [-0.0079512, "J", "-7.951 mJ"],
  [100_000, "Hz", "100 kHz"],
  [0.00001, "s", "10 µs"],
  [7200, "s", "7,200 s"],
  [1_017_451, "B", "1,017,451 B"],
  [0.25, "%", "0.2500 %"],
  [3e-7, "", "3.000e-7"],
])("%d %s reads %s", (value, unit, shown) => {
  expect(formatValue(value, unit)).toBe(shown);
});

test("a shown value is within half a unit of its fourth digit", () => {
  const factors: Record<string, number> = {
    p: 1e-12,
    n: 1e-9,
    µ: 1e-6,
    m: 1e-3,
    J: 1,
    k: 1e3,
    M: 1e6,
    G: 1e9,
  };
  fc.assert(
    fc.property(fc.double({ min: 1e-18, max: 1e18, noNaN: true }), (joules) => {
      const [digits = "", unit = ""] = formatValue(joules, "J").split(" ");
      const read = Number(digits.replaceAll(",", "")) * (factors[unit.charAt(0)] ?? Number.NaN);
      expect(Math.abs(read / joules - 1)).toBeLessThan(5.001e-4);
    }),
  );
});

test("sizes are in binary units", () => {
  expect([0, 1023, 1536, 47 << 20].map(formatBytes)).toEqual([
    "0 B",
    "1023 B",
    "1.5 KiB",
    "47.0 MiB",
  ]);
});

test("elapsed time never reads 60 s, nor less than nothing", () => {
  expect([-5, 59_940, 59_960, 3_599_600].map(formatElapsed)).toEqual([
    "0.0 s",
    "59.9 s",
    "1 min 0 s",
    "1 h 0 min",
  ]);
});
