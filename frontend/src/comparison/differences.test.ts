// SPDX-License-Identifier: Apache-2.0
import { expect, test } from "vitest";
import type { Dataset, Quantity, RunRecord } from "../api/generated";
import { changeOf, sectionsOf } from "./differences";

const seconds = (value: number): Quantity => ({ value, unit: "s", origin: "measured" });

test("a change is given only within one origin and unit", () => {
  expect(changeOf(seconds(-4), seconds(-3))).toEqual({ by: 1, share: 0.25 });
  expect(changeOf(seconds(0), seconds(2))).toEqual({ by: 2, share: null });
  expect(changeOf(seconds(1), { ...seconds(2), origin: "emulated" })).toBe("Origins differ");
  expect(changeOf(seconds(1), { ...seconds(2), unit: "ms" })).toBe("Units differ");
  expect(changeOf(seconds(1), undefined)).toBe("Only one run has it");
});

test("what differs is told apart from what is the same, down to an image's sources", () => {
  const run = (factors: RunRecord["factors"]) =>
    ({ state: "passed", boot: null, factors, software: {} }) as RunRecord;
  const images = [
    { id: "aa", name: "lab", sources: { linux: "6.12.1", busybox: "1.37" } },
    { id: "bb", name: "lab", sources: { linux: "6.12.2", busybox: "1.37" } },
  ];
  const sections = sectionsOf(
    run({ level: 9, input: "x", run: 1, image: "lab", image_id: "aa", commit: null }),
    run({ level: "9", input: "x", run: 2, image: "lab", image_id: "bb", commit: "f00d" }),
    { images } as unknown as Dataset,
  );
  const differing = Object.values(sections)
    .flat()
    .filter(({ same }) => !same);
  expect(differing.map(({ name, a, b }) => [name, a, b])).toEqual([
    ["level", "9", '"9"'],
    ["commit", undefined, "f00d"],
    ["image id", "aa", "bb"],
    ["source linux", "6.12.1", "6.12.2"],
  ]);
});
