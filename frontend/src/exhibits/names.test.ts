// SPDX-License-Identifier: Apache-2.0
import fc from "fast-check";
import { expect, test } from "vitest";
import { nameFrom } from "./names";

test("a name is made of a title's words, and differs from those taken", () => {
  expect(nameFrom("Énergie & run_time, 50%")).toBe("energie-run_time-50");
  expect(nameFrom("Time", ["time", "time-2"])).toBe("time-3");
});

test("any title gives a name that the lab takes", () => {
  fc.assert(
    fc.property(fc.string({ unit: "grapheme-ascii", maxLength: 200, size: "max" }), (title) => {
      expect(nameFrom(title, [nameFrom(title)])).toMatch(/^[A-Za-z0-9][A-Za-z0-9_.-]{0,63}$/);
    }),
  );
  expect(nameFrom("功耗")).toBe("exhibit");
});
