// SPDX-License-Identifier: Apache-2.0
import type { Point } from "../api/generated";
import { shapeTarget, target } from "../exhibits/Targets";
import { placeText } from "../exhibits/words";
import classes from "./charts.module.css";
import { type Drawing, Frame, type Plot } from "./Frame";
import { dashOf, Gap, Marker, pathThrough, seriesStyle, Whiskers } from "./marks";
import { cutTo } from "./text";

/** With more points than this, a scatter names only those on its front. */
const MAX_NAMED = 16;

function pixelsOf({ x, y }: Point, plot: Plot): [number, number] | null {
  return x === null || y === null ? null : [plot.x(x), plot.y(y)];
}

/** A line chart, or a scatter with its Pareto fronts. */
export function Points(drawing: Drawing) {
  const { pivot, exhibit } = drawing.answer;
  const { series, fronts } = drawing.chart;
  const joined = exhibit.kind === "line";
  const all = series.flatMap(({ points }) => points);
  const hasPlace = ({ x, y }: Point) => x !== null && (joined || y !== null);
  const unplaced = all.filter((point) => !hasPlace(point));
  const first = all.find(hasPlace);
  const frontSize = all.filter(({ on_front }) => on_front).length;
  const named = ({ on_front }: Point) =>
    !joined && (on_front ? frontSize : all.length) <= MAX_NAMED;

  function draw(point: Point, index: number, plot: Plot) {
    const at = pixelsOf(point, plot);
    if (!at) return <Gap text={point.gap} x={plot.x(point.x ?? 0) + 8} plot={plot} />;
    const [x, y] = at;
    const leftwards = x > 0.75 * drawing.width;
    return (
      <>
        <circle cx={x} cy={y} r={9} className={point.on_front ? classes.onFront : classes.reach} />
        <Whiskers point={point} x={x} y={y} plot={plot} />
        <Marker series={index} x={x} y={y} hollow={point.single} />
        {named(point) && (
          <text
            x={x + (leftwards ? -11 : 11)}
            y={y - 9}
            textAnchor={leftwards ? "end" : "start"}
            className={classes.pointName}
          >
            {cutTo(point.label, 160)}
          </text>
        )}
      </>
    );
  }

  return (
    <>
      <Frame
        {...drawing}
        xs={all.filter(hasPlace).flatMap(({ x, x_low, x_high }) => [x, x_low, x_high])}
        ys={all.filter(hasPlace).flatMap(({ y, low, high }) => [y, low, high])}
      >
        {(plot) => (
          <>
            {fronts.map((corners) => (
              <path
                key={String(corners)}
                d={pathThrough(corners.map(([x, y]) => [plot.x(x), plot.y(y)]))}
                className={classes.front}
              />
            ))}
            {series.map(({ points }, index) => (
              // biome-ignore lint/suspicious/noArrayIndexKey: names may repeat, and the order is fixed
              <g key={index} style={seriesStyle(index)} className={classes.tinted}>
                {joined && (
                  <path
                    d={pathThrough(points.map((point) => pixelsOf(point, plot)))}
                    className={classes.line}
                    strokeDasharray={dashOf(index)}
                  />
                )}
                {points.filter(hasPlace).map((point) => (
                  <g
                    key={String(point.cells)}
                    {...shapeTarget(pivot, point.cells, point === first)}
                  >
                    {draw(point, index, plot)}
                  </g>
                ))}
              </g>
            ))}
          </>
        )}
      </Frame>
      {unplaced.length > 0 && (
        <div className={classes.unplaced}>
          Not drawn:
          {unplaced.map(({ cells, gap }, index) => (
            <button key={String(cells)} type="button" {...target(cells, index === 0)}>
              {placeText(pivot, cells)} ({gap})
            </button>
          ))}
        </div>
      )}
    </>
  );
}
