// SPDX-License-Identifier: Apache-2.0
/** Which nodes are related to one, and which lie next to it. */
import type { Layout, PlacedEdge, PlacedNode } from "./layout";

/** A node with its ancestors and descendants, and the edges that make them so. */
export function kinOf(node: PlacedNode, edges: PlacedEdge[]): Set<PlacedNode | PlacedEdge> {
  const kin = new Set<PlacedNode | PlacedEdge>([node]);
  // Edges lead to later columns, so one pass each way, in the columns' order, finds them all.
  const rightwards = [...edges].sort((one, other) => one.from.column - other.from.column);
  for (const edge of rightwards) {
    if (kin.has(edge.from)) kin.add(edge).add(edge.to);
  }
  for (const edge of rightwards.reverse()) {
    if (edge.to.column <= node.column && kin.has(edge.to)) kin.add(edge).add(edge.from);
  }
  return kin;
}

export type Way = { right: number; down: number };

/** Up and down stay in the column. Left and right follow an edge, if there is one. */
export function neighbourOf(node: PlacedNode, { right, down }: Way, { nodes, edges }: Layout) {
  if (down) {
    const next = nodes[nodes.indexOf(node) + down];
    return next?.column === node.column ? next : undefined;
  }
  const isAhead = ({ x }: PlacedNode) => (x - node.x) * right > 0;
  const joined = edges
    .flatMap(({ from, to }) => (from === node ? to : to === node ? from : []))
    .filter(isAhead);
  const apart = (other: PlacedNode, axis: "x" | "y") => Math.abs(other[axis] - node[axis]);
  return (joined.length > 0 ? joined : nodes.filter(isAhead)).sort(
    (one, other) => apart(one, "x") - apart(other, "x") || apart(one, "y") - apart(other, "y"),
  )[0];
}
