// SPDX-License-Identifier: Apache-2.0
import { useDeferredValue, useMemo } from "react";
import { formatCount, formatNs, formatNumber } from "../../format/units";
import { type Column, DataTable } from "../../ui/DataTable";
import { OriginTag } from "../../ui/labels";
import { Panel } from "../../ui/Panel";
import type { Navigator } from "../navigator";
import { Swatch } from "./IntervalLanes";
import classes from "./intervals.module.css";
import { type Content, contentOf, type Intervals, type Share } from "./model";

const MOST_NAMED = 5;

type Row = Content & { name: string };

const timeOf = (shares: Share[]) => formatNs(shares.reduce((sum, { ns }) => sum + ns, 0));

/** What each lane holds in the selection, or else in what is in view. */
export function IntervalPanel(props: { intervals: Intervals; navigator: Navigator }) {
  const { intervals, navigator } = props;
  const wanted = navigator.selection ?? navigator.range;
  // A gesture draws first.
  const [start, end] = [useDeferredValue(wanted.start), useDeferredValue(wanted.end)];
  const table = useMemo(() => {
    const rows = intervals.lanes.map(({ name, rows }) => ({
      name,
      ...contentOf(rows, { start, end }),
    }));
    return <DataTable label="Intervals" rows={rows} columns={columnsOf(intervals)} />;
  }, [intervals, start, end]);
  const note = (
    <>
      <OriginTag origin={intervals.origin} />
      &ensp;In the {navigator.selection ? "selection" : "visible range"}, aligned to ±
      {formatNs(intervals.uncertainty_ns)}
    </>
  );
  return (
    <Panel title="Intervals" note={note}>
      {table}
    </Panel>
  );
}

function columnsOf({ labels, colorOf }: Intervals): Column<Row>[] {
  const byLabel = ({ shares }: Row) => {
    const others = shares.slice(MOST_NAMED);
    return (
      <span className={classes.shares}>
        {shares.slice(0, MOST_NAMED).map(({ label, ns }) => (
          <span key={label}>
            <Swatch color={colorOf[label]} />
            {labels[label]}: <span className="muted">{formatNs(ns)}</span>
          </span>
        ))}
        {others.length > 0 && (
          <span className="muted">
            {formatCount(others.length, "other")}: {timeOf(others)}
          </span>
        )}
      </span>
    );
  };
  return [
    { header: "Lane", cell: ({ name }) => name },
    { header: "Count", numeric: true, cell: ({ count }) => formatNumber(count) },
    { header: "Time in all", numeric: true, cell: ({ shares }) => timeOf(shares) },
    { header: "Time by label", cell: byLabel },
  ];
}
