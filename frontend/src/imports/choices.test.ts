// SPDX-License-Identifier: Apache-2.0
import { expect, test } from "vitest";
import type { ColumnPreview } from "../api/generated";
import { withoutFlags } from "./advice";
import { corrected, settingOf } from "./choices";
import { whyRefused } from "./useUpload";

const column: ColumnPreview = {
  number: 2,
  name: "I",
  role: "current",
  unit: "mA",
  rail: "main",
  chosen: false,
};

test("corrections to one column add up, but a unit does not outlive its role", () => {
  const named = corrected(corrected([], column, { unit: "A" }), column, { rail: "cpu" });
  expect(named).toEqual([{ column: 2, role: "current", unit: "A", rail: "cpu" }]);
  const recast = corrected(named, column, { role: "power" });
  expect(settingOf(column, recast)).toMatchObject({ role: "power", unit: null, rail: "cpu" });
  expect(settingOf(column, [])).toMatchObject({ role: "current", unit: "mA", corrected: false });
});

test("a file is refused only when it is empty or past the limit", () => {
  const [empty, full, over] = [0, 2048, 4096].map((size) => whyRefused({ name: "a", size }, 2048));
  expect([empty, full]).toEqual(["a is empty.", null]);
  expect(over).toContain("a is 4.0 KiB, and this lab takes at most 2.0 KiB.");
});

test("advice loses its flags, and nothing else", () => {
  const advice =
    "At line 3 (of 9), say which (such as --column current='I (x)':mA), or give a rate (--rate).";
  expect(withoutFlags(advice)).toBe("At line 3 (of 9), say which, or give a rate.");
});
