// SPDX-License-Identifier: Apache-2.0
/** Where a graph's bands, nodes and edges lie, in pixels. */
import type { GraphEdgeOutput, GraphNodeOutput, GraphViewOutput } from "../../api/generated";
import { widthOf } from "../../charts/text";

const ROOMY = { row: 28, node: 20, padding: 5 };
const TIGHT = { row: 18, node: 15, padding: 2 };
const MOST_ROOMY_ROWS = 20;
const WIDEST_TEXT = 150;
const LEAST_GAP = 32;

export const TEXT_MARGIN = 8;

export type Band = { name: string; index: number; top: number; height: number };
/** With its centre. */
export type PlacedNode = GraphNodeOutput & { band: Band; x: number; y: number };
export type PlacedEdge = { from: PlacedNode; to: PlacedNode; dashed: boolean; path: string };
export type Layout = ReturnType<typeof layOut>;

type Graph = Pick<GraphViewOutput, "columns" | "nodes" | "edges">;

/** It fills `room`, and is wider only if its columns would be crowded. */
export function layOut({ columns, nodes, edges }: Graph, room: number) {
  const groups = stacksByGroup(nodes, columns.length);
  const rows = [...groups.values()].reduce((sum, stacks) => sum + tallest(stacks), 0);
  const size = rows > MOST_ROOMY_ROWS ? TIGHT : ROOMY;
  const gutter = nodes.some(({ group }) => group) ? roomFor([...groups.keys()]) : 0;
  const nodeWidth = roomFor(nodes.map(({ label }) => label));
  const pitch = Math.max(nodeWidth + LEAST_GAP, Math.floor((room - gutter) / columns.length));

  const bands: Band[] = [];
  const placed = new Map<string, PlacedNode>();
  let top = 0;
  for (const [name, stacks] of groups) {
    const height = tallest(stacks) * size.row + 2 * size.padding;
    const band = { name, index: bands.length, top, height };
    for (const stack of stacks) {
      for (const [row, node] of stack.entries()) {
        const x = gutter + (node.column + 0.5) * pitch;
        const y = top + height / 2 + (row - (stack.length - 1) / 2) * size.row;
        placed.set(node.id, { ...node, band, x, y });
      }
    }
    bands.push(band);
    top += height;
  }

  function place({ source, target, dashed }: GraphEdgeOutput): PlacedEdge[] {
    const [from, to] = [placed.get(source), placed.get(target)];
    return from && to ? [{ from, to, dashed, path: route(from, to, nodeWidth, pitch) }] : [];
  }

  return {
    width: gutter + columns.length * pitch,
    height: top,
    gutter,
    pitch,
    nodeWidth,
    nodeHeight: size.node,
    bands,
    /** By column, then downwards. */
    nodes: [...placed.values()].sort((one, other) => one.x - other.x || one.y - other.y),
    edges: edges.flatMap(place),
  };
}

/** Each group's nodes by column, with the groups in the order in which they first appear. */
function stacksByGroup(nodes: GraphNodeOutput[], columns: number) {
  const groups = new Map<string, GraphNodeOutput[][]>();
  for (const node of nodes) {
    const stacks = groups.get(node.group) ?? Array.from({ length: columns }, () => []);
    groups.set(node.group, stacks);
    stacks[node.column]?.push(node);
  }
  return groups;
}

const tallest = (stacks: unknown[][]) => Math.max(...stacks.map(({ length }) => length));

const roomFor = (texts: string[]) => Math.min(widthOf(texts), WIDEST_TEXT) + 2 * TEXT_MARGIN;

function route(from: PlacedNode, to: PlacedNode, nodeWidth: number, pitch: number): string {
  const [start, end, gap] = [from.x + nodeWidth / 2, to.x - nodeWidth / 2, pitch - nodeWidth];
  const bend = (x: number, y: number, toY: number) =>
    `C${x + gap / 2} ${y} ${x + gap / 2} ${toY} ${x + gap} ${toY}`;
  if (to.column === from.column + 1) return `M${start} ${from.y}${bend(start, from.y, to.y)}`;
  // Behind a node it would seem to join that node, so it follows the band's border, where none is.
  const { top, height } = from.band;
  const y = to.y > from.y ? top + height - 1 : top + 1;
  return `M${start} ${from.y}${bend(start, from.y, y)}H${end - gap}${bend(end - gap, y, to.y)}`;
}
