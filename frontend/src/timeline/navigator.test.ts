// SPDX-License-Identifier: Apache-2.0
import { expect, test } from "vitest";
import type { TimelineView } from "./address";
import { type Navigator, navigatorOf } from "./navigator";

/** Makes each move on a trace of 10 s, and then lets it grow to 20 s. */
function afterGrowth(...moves: ((navigator: Navigator) => void)[]) {
  let view: TimelineView = {};
  const keep = (change: TimelineView) => {
    view = { ...view, ...change };
  };
  const at = (end: number) =>
    navigatorOf(
      { view, go: keep, move: keep },
      { extent: { start: 0, end }, minSpan: 4, growing: true },
    );
  for (const move of moves) move(at(10e9));
  const { following, range } = at(20e9);
  return [following, range.start / 1e9, range.end / 1e9];
}

test("a growing trace is followed until the user moves or pauses, and again on request", () => {
  const zoom = (n: Navigator) => n.zoom(0.2);
  const back = (n: Navigator) => n.pan(-1);
  expect(afterGrowth()).toEqual([true, 0, 20]);
  expect(afterGrowth(zoom)).toEqual([true, 18, 20]);
  expect(afterGrowth((n) => n.zoom(0.2, 0.5))).toEqual([false, 4, 6]);
  expect(afterGrowth(zoom, back)).toEqual([false, 6, 8]);
  expect(afterGrowth((n) => n.hold())).toEqual([false, 0, 10]);
  expect(afterGrowth(zoom, back, (n) => n.toEnd())).toEqual([true, 18, 20]);
});

test("a range that was gone to stays in view, though it lay at the growing end", () => {
  expect(afterGrowth((n) => n.visit({ start: 5e9, end: 10e9 }))).toEqual([false, 4, 10]);
  expect(afterGrowth((n) => n.zoomTo({ start: 5e9, end: 10e9 }))).toEqual([false, 5, 10]);
});
