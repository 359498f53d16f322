// SPDX-License-Identifier: Apache-2.0
import { expect, test } from "vitest";
import { withGuests } from "./beside";

const curve = { edges: [0, 1], min: [1], max: [1], mean: [1], raw: true, holds: true };
const lane = (key: string) => ({ key, name: key, unit: "W", curves: [curve] });
const guest = (name: string, rail: string) => ({ key: name, name, rail, curve });
const outline = (...given: Parameters<typeof withGuests>) =>
  withGuests(...given).map(({ key, curves }) => [key, ...curves.flatMap(({ name }) => name ?? [])]);

test("a series joins its rail's lane, or the total's, and those lanes come first", () => {
  const lanes = ["total", "dram.power", "cpu.power"].map(lane);
  expect(outline(lanes, [guest("box", "cpu"), guest("all", "total")])).toEqual([
    ["total", "system", "all"],
    ["cpu.power", "system", "box"],
    ["dram.power"],
  ]);
  expect(outline(lanes.slice(1, 2), [guest("all", "total")])).toEqual([
    ["total", "all"],
    ["dram.power"],
  ]);
});

test("hiding one series leaves the others their colours", () => {
  const [first, second] = [guest("box", "cpu"), guest("share", "cpu")];
  const colors = (guests: Parameters<typeof withGuests>[1]) =>
    withGuests([lane("cpu.power")], guests)[0]?.colors ?? [];
  const [system, box, share] = colors([first, second]);
  expect(new Set([system, box, share]).size).toBe(3);
  expect(colors([{ ...first, curve: undefined }, second])).toEqual([system, share]);
});
