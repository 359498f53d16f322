// SPDX-License-Identifier: Apache-2.0
import fc from "fast-check";
import { expect, test } from "vitest";
import { readList, readNumber, readScalar, spellList, spellScalar } from "./spelling";

const awkward = fc.string({ unit: fc.constantFrom(...'01.e-", []{}\\', "true", "null") });
const scalar = fc.oneof(
  awkward,
  fc.string(),
  fc.integer(),
  fc.boolean(),
  fc.constantFrom(0.1, 1e21),
);

test("any scalar reads back as itself", () => {
  fc.assert(fc.property(scalar, (value) => readScalar(spellScalar(value)) === value));
});

test("any list reads back as itself", () => {
  const item = fc.oneof(scalar, fc.constant(null), fc.array(scalar), fc.record({ key: scalar }));
  fc.assert(
    fc.property(fc.array(item), (list) => {
      expect(readList(spellList(list))).toEqual(list);
    }),
  );
});

test("text that only resembles a number stays text", () => {
  const typed = ["9", "1.10", "007", "12345678901234567890", '"9"', '"nine"', "true"];
  expect(typed.map(readScalar)).toEqual([
    9,
    "1.10",
    "007",
    "12345678901234567890",
    "9",
    '"nine"',
    true,
  ]);
});

test("a list is read by the type of its parameter", () => {
  expect(readList('1, two words, "a, b", [1, 2],')).toEqual([1, "two words", "a, b", [1, 2]]);
  expect(readList("1, 2.0", "string")).toEqual(["1", "2.0"]);
  expect(readList("1, 2.0, .5", "number")).toEqual([1, 2, 0.5]);
});

test("what is not a number is kept for the lab to refuse", () => {
  const typed = ["", " 1e-6 ", "0x10", "1,5", "1e999"];
  expect(typed.map(readNumber)).toEqual([undefined, 1e-6, "0x10", "1,5", "1e999"]);
});
