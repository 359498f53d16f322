// SPDX-License-Identifier: Apache-2.0
import type { ReactNode } from "react";
import type { Answer, Chart } from "../api/generated";
import { target } from "../exhibits/Targets";
import { cellAt, isDoubtful, shownOf } from "../exhibits/words";
import { formatCount } from "../format/units";
import classes from "./charts.module.css";
import { dashOf, Marker, seriesStyle } from "./marks";

function Sample({ series, children }: { series?: number; children: ReactNode }) {
  const style = series === undefined ? undefined : seriesStyle(series);
  return (
    <svg aria-hidden="true" width={26} height={14} viewBox="-13 -7 26 14" style={style}>
      {children}
    </svg>
  );
}

const stroke = (dash?: string) => (
  <path d="M-12 0h24" className={classes.line} strokeDasharray={dash} />
);

const patch = (hollow?: true) => (
  <rect x={-2} y={-6} width={12} height={12} className={classes.bar} data-hollow={hollow} />
);

export function Legend({ answer: { exhibit, pivot }, chart }: { answer: Answer; chart: Chart }) {
  const { kind } = exhibit;
  const points = chart.series.flatMap(({ points }) => points);
  return (
    <ul aria-label="Legend" className={classes.legend}>
      {chart.series.map(
        ({ name }, index) =>
          name && (
            // biome-ignore lint/suspicious/noArrayIndexKey: names may repeat, and the order is fixed
            <li key={index}>
              <Sample series={index}>
                {kind === "line" && stroke(dashOf(index))}
                {kind === "bar" ? patch() : <Marker series={index} x={0} y={0} />}
              </Sample>
              {name}
            </li>
          ),
      )}
      {chart.curves.map(({ name, cell, samples }, index) => (
        <li key={String(cell)}>
          <button type="button" {...target([cell], false)}>
            <Sample series={index}>{stroke(kind === "cdf" ? dashOf(index) : undefined)}</Sample>
            {name || (kind === "trace" ? `Run ${cellAt(pivot, cell).runs[0]}` : "All runs")}
            {samples !== null && <span className="muted">{formatCount(samples, "sample")}</span>}
          </button>
        </li>
      ))}
      {points.some(({ on_front }) => on_front) && (
        <li className="muted">
          <Sample>
            <path d="M-13 0h26" className={classes.front} />
            <circle r={6} className={classes.onFront} />
          </Sample>
          Pareto front
        </li>
      )}
      {kind === "heatmap" && pivot.cells.flat().map(shownOf).some(isDoubtful) && (
        <li className="muted">
          <i>Italic: no value, or no full interval</i>
        </li>
      )}
      {points.some(({ single, y }) => single && y !== null) && (
        <li className="muted">
          <Sample>{kind === "bar" ? patch(true) : <Marker series={0} x={0} y={0} hollow />}</Sample>
          Hollow: no interval
        </li>
      )}
    </ul>
  );
}
