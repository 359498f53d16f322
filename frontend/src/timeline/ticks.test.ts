// SPDX-License-Identifier: Apache-2.0
import fc from "fast-check";
import { expect, test } from "vitest";
import { formatTime, readSeconds, spellSeconds, timeTicks } from "./ticks";

test("ticks are round, and are labelled exactly at any depth", () => {
  expect(timeTicks({ start: -12, end: 31 }, 800).times).toEqual([-10, 0, 10, 20, 30]);
  expect(formatTime(5e9, 5e9)).toBe("5 s");
  expect(formatTime(-2e7, 2e7)).toBe("−0.02 s");
  expect(formatTime(2 ** 53 - 1, 1)).toBe("9007199.254\u202f740\u202f991 s");
});

test("hours are ticked and written as a clock does", () => {
  const { times, step } = timeTicks({ start: 0, end: 3 * 3600e9 }, 800);
  const labels = times.map((time) => formatTime(time, step, true));
  expect(labels.slice(0, 4)).toEqual(["0:00:00", "0:30:00", "1:00:00", "1:30:00"]);
  expect(formatTime(3723.004e9, 1e6, true)).toBe("1:02:03.004");
});

test("typed seconds keep every nanosecond", () => {
  fc.assert(fc.property(fc.maxSafeInteger(), (ns) => readSeconds(spellSeconds(ns)) === ns));
  expect([0, 10e9, -1_500_000].map(spellSeconds)).toEqual(["0", "10", "-0.0015"]);
  const typed = [" 2,5 ", ".5", "", "-", "1 s", "99999999"];
  expect(typed.map(readSeconds)).toEqual([2.5e9, 5e8, null, null, null, null]);
});
