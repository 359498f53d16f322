// SPDX-License-Identifier: Apache-2.0
import type { Chart, Pivot } from "../api/generated";
import { target } from "../exhibits/Targets";
import { placeText } from "../exhibits/words";
import { formatCount } from "../format/units";
import classes from "./charts.module.css";

const MAX_UNPLACED = 100;

/** A scatter has nowhere to put a point that lacks a value. */
export function Unplaced({ pivot, chart }: { pivot: Pivot; chart: Chart }) {
  const points = chart.series.flatMap(({ points }) => points).filter(({ x }) => x === null);
  if (points.length === 0) return null;
  const untold = points.length - MAX_UNPLACED;
  return (
    <div className={classes.unplaced}>
      Not drawn:
      {points.slice(0, MAX_UNPLACED).map(({ cells, gap }, index) => (
        <button key={String(cells)} type="button" {...target(cells, index === 0)}>
          {placeText(pivot, cells)} ({gap})
        </button>
      ))}
      {untold > 0 && <span>and {formatCount(untold, "more point")}, which a table shows</span>}
    </div>
  );
}
