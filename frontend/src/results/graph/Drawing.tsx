// SPDX-License-Identifier: Apache-2.0
import { type KeyboardEvent, useState } from "react";
import type { GraphViewOutput } from "../../api/generated";
import { seriesStyle } from "../../charts/marks";
import { cutTo } from "../../charts/text";
import { SERIES_COLORS } from "../../ui/palette";
import classes from "./graph.module.css";
import { type Band, type Layout, type PlacedEdge, type PlacedNode, TEXT_MARGIN } from "./layout";
import { kinOf, neighbourOf, type Way } from "./walking";

const ARROWS: Record<string, Way> = {
  ArrowUp: { right: 0, down: -1 },
  ArrowDown: { right: 0, down: 1 },
  ArrowLeft: { right: -1, down: 0 },
  ArrowRight: { right: 1, down: 0 },
};

export const markOf = (view: GraphViewOutput) => view.marked_as || "marked";

/** Colours may repeat, since a band has its name beside it. */
const tint = ({ name, index }: Band) =>
  name ? seriesStyle(index % SERIES_COLORS.length) : undefined;

export function Drawing({ view, layout }: { view: GraphViewOutput; layout: Layout }) {
  const { width, height, gutter, nodeWidth, nodeHeight, bands, nodes, edges } = layout;
  const [hovered, setHovered] = useState<string>();
  const [focused, setFocused] = useState<string>();
  const nodeOf = (id: string | undefined) => nodes.find((node) => node.id === id);
  const chosen = nodeOf(hovered) ?? nodeOf(focused);
  const kin = chosen && kinOf(chosen, edges);
  const faded = (part: PlacedNode | PlacedEdge) => (kin && !kin.has(part)) || undefined;
  const tabStop = nodeOf(focused) ?? nodes.find(({ marked }) => marked) ?? nodes[0];

  const describe = ({ label, column, group, marked }: PlacedNode) =>
    [label, view.columns[column], group, marked && markOf(view)].filter(Boolean).join(", ");

  function press(event: KeyboardEvent<SVGGElement>, node: PlacedNode) {
    const way = ARROWS[event.key];
    if (!way || event.altKey) return;
    event.preventDefault();
    setHovered(undefined);
    const next = neighbourOf(node, way, layout);
    const shapes = event.currentTarget.parentElement?.children;
    if (next && shapes) (shapes[nodes.indexOf(next)] as SVGGElement).focus();
  }

  return (
    // biome-ignore lint/a11y/useSemanticElements: SVG has no fieldset
    <svg
      role="group"
      aria-label={view.title}
      width={width}
      height={height}
      className={classes.graph}
    >
      {bands.map((band) => (
        <g key={band.name} className={classes.band} style={tint(band)}>
          <title>{band.name}</title>
          <rect y={band.top + 1} width={width} height={band.height - 2} rx={3} />
          <text x={TEXT_MARGIN} y={band.top + band.height / 2}>
            {cutTo(band.name, gutter - TEXT_MARGIN)}
          </text>
        </g>
      ))}
      {edges.map((edge, position) => (
        <path
          key={String(position)}
          d={edge.path}
          className={classes.edge}
          style={tint(edge.to.band)}
          data-dashed={edge.dashed || undefined}
          data-marked={(edge.from.marked && edge.to.marked) || undefined}
          data-faded={faded(edge)}
        />
      ))}
      <g>
        {nodes.map((node) => (
          // biome-ignore lint/a11y/noInteractiveElementToNoninteractiveRole: focus only shows its kin
          <g
            key={node.id}
            role="img"
            tabIndex={node === tabStop ? 0 : -1}
            transform={`translate(${node.x} ${node.y})`}
            className={classes.node}
            style={tint(node.band)}
            data-marked={node.marked || undefined}
            data-faded={faded(node)}
            onPointerMove={() => setHovered(node.id)}
            onPointerLeave={() => setHovered(undefined)}
            onFocus={() => setFocused(node.id)}
            onBlur={() => setFocused(undefined)}
            onKeyDown={(event) => press(event, node)}
          >
            <title>{describe(node)}</title>
            <rect
              x={-nodeWidth / 2}
              y={-nodeHeight / 2}
              width={nodeWidth}
              height={nodeHeight}
              rx={3}
            />
            <text>{cutTo(node.label, nodeWidth - TEXT_MARGIN)}</text>
          </g>
        ))}
      </g>
    </svg>
  );
}
