// SPDX-License-Identifier: Apache-2.0
import { useElementSize, useMergedRef } from "@mantine/hooks";
import { useEffect, useMemo, useRef } from "react";
import type { GraphViewOutput } from "../../api/generated";
import { DataTable } from "../../ui/DataTable";
import { Panel } from "../../ui/Panel";
import shared from "../views.module.css";
import { Drawing, markOf } from "./Drawing";
import classes from "./graph.module.css";
import { type Layout, layOut, type PlacedNode } from "./layout";

const MOST_COLUMNS_IN_HALF_A_ROW = 4;

export function GraphView({ view }: { view: GraphViewOutput }) {
  const scroller = useRef<HTMLDivElement>(null);
  const { ref: measure, width } = useElementSize();
  const ref = useMergedRef(scroller, measure);
  const layout = useMemo(() => layOut(view, width), [view, width]);
  const markedY = layout.nodes.find(({ marked }) => marked)?.y;
  useEffect(() => {
    scroller.current?.scrollTo({ top: (markedY ?? 0) - scroller.current.clientHeight / 2 });
  }, [markedY]);

  return (
    <Panel title={view.title} note={view.note}>
      <div
        className={shared.figure}
        data-wide={view.columns.length > MOST_COLUMNS_IN_HALF_A_ROW || undefined}
      >
        <div ref={ref} className={classes.scroller}>
          <div
            aria-hidden="true"
            className={classes.headings}
            style={{ width: layout.width, paddingLeft: layout.gutter }}
          >
            {view.columns.map((heading, column) => (
              <span key={String(column)}>{heading}</span>
            ))}
          </div>
          <Drawing view={view} layout={layout} />
        </div>
        <ul aria-label="Legend" className={shared.legend}>
          {markedY !== undefined && (
            <li>
              <i className={shared.filled} data-marked />
              {markOf(view)}
            </li>
          )}
          {view.edges.length > 0 && (
            <li>
              Point at a node, or move with the arrow keys, to see its ancestors and descendants
            </li>
          )}
        </ul>
      </div>
      <details className={shared.listing}>
        <summary>List the nodes</summary>
        <Listing view={view} layout={layout} />
      </details>
    </Panel>
  );
}

/** All that the drawing shows, in words. */
function Listing({ view, layout: { nodes, edges } }: { view: GraphViewOutput; layout: Layout }) {
  const sourcesOf = (node: PlacedNode) =>
    edges
      .filter(({ to }) => to === node)
      .map(({ from, dashed }) => {
        const column = from.column < node.column - 1 ? ` in ${view.columns[from.column]}` : "";
        return from.label + column + (dashed ? " (dashed)" : "");
      })
      .join(", ");
  return (
    <DataTable
      label={view.title}
      rows={nodes}
      columns={[
        { header: "Column", cell: ({ column }) => view.columns[column] },
        {
          header: "Node",
          cell: ({ label, marked }) => (marked ? `${label}, ${markOf(view)}` : label),
        },
        { header: "Group", cell: ({ group }) => group, sortBy: ({ band }) => band.index },
        { header: "Comes from", cell: sourcesOf },
      ]}
    />
  );
}
