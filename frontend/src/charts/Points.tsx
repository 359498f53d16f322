// SPDX-License-Identifier: Apache-2.0
import type { Point } from "../api/generated";
import classes from "./charts.module.css";
import { type Drawing, Frame, type Plot } from "./Frame";
import { dashOf, Gap, Marker, pathThrough, seriesStyle, Whiskers } from "./marks";
import { Gradually, Shape } from "./Shapes";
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
  const all = series.flatMap(({ points }, index) =>
    points.map((point) => ({ ...point, series: index })),
  );
  const placed = all.filter(({ x }) => x !== null);
  const frontSize = all.filter(({ on_front }) => on_front).length;
  const named = ({ on_front }: Point) =>
    !joined && (on_front ? frontSize : all.length) <= MAX_NAMED;
  return (
    <Frame
      {...drawing}
      xs={placed.flatMap(({ x, x_low, x_high }) => [x, x_low, x_high])}
      ys={placed.flatMap(({ y, low, high }) => [y, low, high])}
    >
      {(plot) => (
        <g className={classes.tinted}>
          {fronts.map((corners) => (
            <path
              key={String(corners)}
              d={pathThrough(corners.map(([x, y]) => [plot.x(x), plot.y(y)]))}
              className={classes.front}
            />
          ))}
          {joined &&
            series.map(({ points }, index) => (
              <path
                key={String(points[0]?.cells)}
                d={pathThrough(points.map((point) => pixelsOf(point, plot)))}
                className={classes.line}
                style={seriesStyle(index)}
                strokeDasharray={dashOf(index)}
              />
            ))}
          <Gradually pivot={pivot}>
            {placed.map((point, position) => (
              <Shape
                key={String(point.cells)}
                pivot={pivot}
                places={point.cells}
                first={position === 0}
                series={point.series}
              >
                <Dot point={point} plot={plot} named={named(point)} drawing={drawing} />
              </Shape>
            ))}
          </Gradually>
        </g>
      )}
    </Frame>
  );
}

type DotProps = { point: Point & { series: number }; plot: Plot; named: boolean; drawing: Drawing };

function Dot({ point, plot, named, drawing: { width, answer } }: DotProps) {
  const at = pixelsOf(point, plot);
  const room = width / answer.pivot.columns.values.length;
  if (!at) return <Gap text={point.gap} x={plot.x(point.x ?? 0)} room={room} plot={plot} />;
  const [x, y] = at;
  const leftwards = x > 0.75 * width;
  return (
    <>
      <circle cx={x} cy={y} r={9} className={point.on_front ? classes.onFront : classes.reach} />
      <Whiskers point={point} x={x} y={y} plot={plot} />
      <Marker series={point.series} x={x} y={y} hollow={point.single} />
      {named && (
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
