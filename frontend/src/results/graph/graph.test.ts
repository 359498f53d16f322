// SPDX-License-Identifier: Apache-2.0
import fc from "fast-check";
import { expect, test } from "vitest";
import { type Layout, layOut, type PlacedNode } from "./layout";
import { kinOf, neighbourOf } from "./walking";

/** A node's id is its group, its column and a letter, as in "a0x". An edge is "a0x a1x". */
function laidOut(ids: string[], edges: string[] = [], room = 600) {
  const nodes = ids.map((id) => {
    return { id, label: id, group: id.charAt(0), column: Number(id[1]), marked: false };
  });
  const ends = edges.map((edge) => edge.split(" ") as [string, string]);
  const graph = {
    columns: ["0", "1", "2", "3"],
    nodes,
    edges: ends.map(([source, target]) => ({ source, target, dashed: false })),
  };
  return layOut(graph, room);
}

const at = ({ nodes }: Layout, id: string) => nodes.find((node) => node.id === id) as PlacedNode;

const anyId = fc.stringMatching(/^[a-h][0-3][u-z]$/);
const anyIds = fc.uniqueArray(anyId, { minLength: 1, maxLength: 100, size: "max" });

test("bands come as their groups first appear, and a band's nodes in the order given", () => {
  const layout = laidOut(["b0x", "a0x", "a1x", "b1z", "b1y", "b2x"]);
  expect(layout.nodes.map(({ id }) => id)).toEqual(["b0x", "a0x", "b1z", "b1y", "a1x", "b2x"]);
  const y = (id: string) => at(layout, id).y;
  expect([y("a1x"), y("b2x")]).toEqual([y("a0x"), y("b0x")]);
  expect(y("b1z") + y("b1y")).toBe(2 * y("b0x"));
});

test("every node lies in its group's band and its column, clear of the others", () => {
  const holds = fc.property(anyIds, fc.nat(2000), (ids, room) => {
    const { nodes, bands, nodeWidth, nodeHeight, gutter, pitch, height } = laidOut(ids, [], room);
    expect(nodes.map(({ id }) => id).sort()).toEqual([...ids].sort());
    const bottoms = bands.map(({ top, height }) => top + height);
    expect([...bands.map(({ top }) => top), height]).toEqual([0, ...bottoms]);
    for (const node of nodes) {
      const { x, y, band } = node;
      expect([band.name, Math.floor((x - gutter) / pitch)]).toEqual([node.group, node.column]);
      expect(Math.min(y - band.top, band.top + band.height - y)).toBeGreaterThan(nodeHeight / 2);
      const touching = nodes.filter(
        (other) => Math.abs(other.x - x) <= nodeWidth && Math.abs(other.y - y) <= nodeHeight,
      );
      expect(touching.map(({ id }) => id)).toEqual([node.id]);
    }
  });
  fc.assert(holds, { seed: 1, numRuns: 50 });
});

test("a graph fills its room, and outgrows one that is too narrow", () => {
  const widthIn = (room: number) => laidOut(["a0x"], [], room).width;
  expect(widthIn(900.5)).toBeGreaterThan(896);
  expect(widthIn(900.5)).toBeLessThanOrEqual(900);
  expect(widthIn(100)).toBeGreaterThan(200);
});

test("an edge joins its nodes' sides, and goes round a node between them", () => {
  const layout = laidOut(["a0x", "a1x", "a2x", "b1x"], ["a0x b1x", "a0x a2x"]);
  const half = layout.nodeWidth / 2;
  for (const { from, to, path } of layout.edges) {
    expect(path).toMatch(new RegExp(`^M${from.x + half} ${from.y}C.* ${to.x - half} ${to.y}$`));
  }
  const passesAt = Number(/ (\S+)H/.exec(layout.edges[1]?.path ?? "")?.[1]);
  expect(Math.abs(passesAt - at(layout, "a1x").y)).toBeGreaterThan(layout.nodeHeight / 2);
});

const FAMILY = laidOut(
  ["a0x", "a1x", "a1y", "a2x", "a3x", "b0x", "b1x", "b2x"],
  ["a2x a3x", "a1x a2x", "a0x a1x", "a0x a1y", "b1x a2x", "a0x a3x"],
);

test("a node's kin are its ancestors and descendants, not its siblings or their other parents", () => {
  const kin = (id: string) =>
    [...kinOf(at(FAMILY, id), FAMILY.edges)]
      .map((part) => ("id" in part ? part.id : `${part.from.id} ${part.to.id}`))
      .sort();
  expect(kin("a1x")).toEqual(["a0x", "a0x a1x", "a1x", "a1x a2x", "a2x", "a2x a3x", "a3x"]);
  expect(kin("a3x").filter((id) => id.length === 3)).toEqual(["a0x", "a1x", "a2x", "a3x", "b1x"]);
  expect(kin("b0x")).toEqual(["b0x"]);
});

test("arrows follow an edge, or else go to the nearest node, and stop at the sides", () => {
  const step = (id: string, right: number, down: number) =>
    neighbourOf(at(FAMILY, id), { right, down }, FAMILY)?.id;
  expect([step("b1x", 1, 0), step("a3x", -1, 0)]).toEqual(["a2x", "a2x"]);
  expect([step("b0x", 1, 0), step("a1y", 0, 1), step("a1y", 0, -1)]).toEqual(["b1x", "b1x", "a1x"]);
  expect([step("b1x", 0, 1), step("a0x", -1, 0)]).toEqual([undefined, undefined]);
});
