// SPDX-License-Identifier: Apache-2.0
import { expect, test } from "vitest";
import { contentOf, extentOf, intervalsOf, LABEL_COLORS } from "./model";
import { pictureOf } from "./picture";
import { readingOf } from "./reading";

type Triple = [start: number, end: number, label: number];

const rowOf = (triples: Triple[]) => ({
  starts_ns: triples.map(([start]) => start),
  ends_ns: triples.map(([, end]) => end),
  labels: triples.map(([, , label]) => label),
});

function lanesOf(labels: string[], ...lanes: Triple[][]) {
  const named = lanes.map((triples, at) => ({ name: `core ${at}`, rows: [rowOf(triples)] }));
  return intervalsOf({ version: 1, origin: "emulated", uncertainty_ns: 0, labels, lanes: named });
}

test("colours go to the labels with the most time over all lanes, and the rest share one", () => {
  const labels = Array.from({ length: 13 }, (_, at) => `task ${at}`);
  const rising = labels.map((_, at): Triple => [100 * at, 101 * at, at]);
  const found = lanesOf(labels, rising, [[-50, 0, 1]]);
  expect(found.colored).toEqual([1, 12, 11, 10, 9, 8, 7, 6, 5, 4]);
  expect([0, 2, 3].map((label) => LABEL_COLORS[found.colorOf[label] ?? 0])).toEqual(
    Array(3).fill("gray"),
  );
  expect(extentOf(found)).toEqual({ start: -50, end: 1213 });
  expect(extentOf(lanesOf([], []))).toBeNull();
});

test("any range holds what looking at every interval finds", () => {
  let [seed, time] = [1, 0];
  const random = (below: number) => {
    seed = (seed * 48271) % 2147483647;
    return seed % below;
  };
  const triples = Array.from({ length: 200 }, (): Triple => {
    const start = time + random(3);
    time = start + random(4);
    return [start, time, 0];
  });
  for (let round = 0; round < 500; round++) {
    const start = random(time + 10) - 5;
    const end = start + 1 + random(30);
    const inside = triples
      .filter(([from, to]) => from < end && (to > start || from >= start))
      .map(([from, to]) => Math.min(to, end) - Math.max(from, start));
    const { count, shares } = contentOf([rowOf(triples)], { start, end });
    expect([count, shares[0]?.ns ?? 0]).toEqual([inside.length, inside.reduce((a, b) => a + b, 0)]);
  }
});

test("one nanosecond among thousands of intervals is still drawn, in its own colour", () => {
  const crowd = Array.from({ length: 50_000 }, (_, at): Triple => [1e4 * at, 1e4 * at + 9999, 0]);
  crowd.splice(25_001, 0, [250_009_999, 250_010_000, 1]);
  const row = rowOf([...crowd, [6e8, 7e8, 0], [9e8, 9e8, 1]]);
  const { bars, slivers } = pictureOf(row, Uint8Array.of(0, 1), { start: 0, end: 1e9 }, 1000);
  expect(bars).toEqual([{ left: 600, right: 700, label: 0 }]);
  expect(slivers).toHaveLength(502);
  const [amid, alone] = slivers.filter(({ color }) => color === 1);
  expect(amid).toMatchObject({ x: 250, height: expect.closeTo(1 / 8, 3) });
  expect(alone).toMatchObject({ x: 900, top: 0, height: 1, opacity: expect.closeTo(0.55) });
});

test("a pixel reads as its intervals, or as their labels where they crowd", () => {
  const rows = [
    rowOf([
      [0, 1e6, 0],
      [2e6, 3e6, 1],
      [3e6, 6e6, 1],
    ]),
  ];
  const read = (start: number, end: number) => readingOf(rows, ["gzip", "sh"], { start, end });
  expect(read(2.1e6, 2.2e6)).toMatch(/^sh, 1(\.0+)?\sms from 0\.002 s$/);
  expect(read(1e6, 2e6)).toBe("nothing");
  expect(read(0, 1e7)).toBe("3 intervals: sh, gzip");
});
