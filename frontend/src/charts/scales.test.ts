// SPDX-License-Identifier: Apache-2.0
import fc from "fast-check";
import { expect, test } from "vitest";
import { scaleOver } from "./scales";

const texts = (...args: Parameters<typeof scaleOver>) =>
  scaleOver(...args).ticks.map(({ text }) => text);

test("ticks are round, and free of binary noise", () => {
  expect(texts([0.11, null, 0.68], 6)).toEqual(["0.1", "0.2", "0.3", "0.4", "0.5", "0.6", "0.7"]);
  expect(texts([-1500, 1800], 4)).toEqual(["−2,000", "−1,000", "0", "1,000", "2,000"]);
  expect(texts([0, 3e-6], 3)).toEqual(["0", "1e−6", "2e−6", "3e−6"]);
});

test("a log axis starts below its least value, and leaves out what it cannot show", () => {
  expect(texts([-4, 0, 10, 900_000], 7, true)).toEqual([
    "1",
    "10",
    "100",
    "1,000",
    "10,000",
    "100,000",
    "1,000,000",
  ]);
  expect(texts([150, 400], 7, true)).toEqual(["100", "200", "500"]);
  expect(scaleOver([10, 100], 7, true).share(-3)).toBe(0);
});

test("any values lie on their axis, in order, among a few distinct ticks", () => {
  const values = fc.array(fc.double({ noNaN: true, noDefaultInfinity: true }), { maxLength: 4 });
  fc.assert(
    fc.property(values, fc.integer({ min: 0, max: 16 }), fc.boolean(), (all, steps, log) => {
      const { share, holds, ticks } = scaleOver(all, steps, log);
      const shown = all.filter((value) => !log || value > 0).sort((a, b) => a - b);
      const shares = shown.map(share);
      expect(shown.every(holds)).toBe(true);
      expect(shares.every((each, n) => each >= (shares[n - 1] ?? 0) && each <= 1)).toBe(true);
      expect(ticks.length).toBeLessThan(24);
      expect(new Set(ticks.map(({ text }) => text)).size).toBe(ticks.length);
    }),
    { numRuns: 1000 },
  );
});
