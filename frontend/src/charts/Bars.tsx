// SPDX-License-Identifier: Apache-2.0
import type { Point } from "../api/generated";
import classes from "./charts.module.css";
import { type Drawing, Frame, type Plot } from "./Frame";
import { Gap, Whiskers } from "./marks";
import { Gradually, Shape } from "./Shapes";

const [LEAST_BAR, MOST_BAR] = [5, 64];

export function Bars(drawing: Drawing) {
  const { pivot } = drawing.answer;
  const { series } = drawing.chart;
  const ys = series.flatMap(({ points }) => points.flatMap(({ y, low, high }) => [y, low, high]));
  return (
    <Frame {...drawing} xs={[]} ys={[0, ...ys]} leastBand={(series.length + 1) * LEAST_BAR}>
      {(plot) => {
        const width = Math.min(MOST_BAR, plot.band / (series.length + 0.8));
        return (
          <Gradually pivot={pivot}>
            {series.flatMap(({ points }, index) =>
              points.map((point, position) => {
                const x = plot.x(point.x ?? position) + (index - (series.length - 1) / 2) * width;
                return (
                  <Shape
                    key={String(point.cells)}
                    pivot={pivot}
                    places={point.cells}
                    first={index + position === 0}
                    series={index}
                  >
                    <Bar point={point} x={x} width={width} plot={plot} />
                  </Shape>
                );
              }),
            )}
          </Gradually>
        );
      }}
    </Frame>
  );
}

/** It starts at zero, or on a log axis at its foot. */
function Bar({ point, x, width, plot }: { point: Point; x: number; width: number; plot: Plot }) {
  if (point.y === null) return <Gap text={point.gap} x={x} room={width} plot={plot} />;
  const [foot, y] = [plot.y(0), plot.y(point.y)];
  const [left, top, height] = [x - width / 2, Math.min(foot, y), Math.abs(foot - y)];
  const inset = Math.min(1, width / 10);
  return (
    <>
      {height < 12 && (
        <rect x={left} y={top - 6} width={width} height={height + 12} className={classes.reach} />
      )}
      <rect
        x={left + inset}
        y={top}
        width={width - 2 * inset}
        height={Math.max(1, height)}
        className={classes.bar}
        data-hollow={point.single || undefined}
      />
      <Whiskers point={point} x={x} y={y} plot={plot} cap={Math.min(5, width / 4)} />
    </>
  );
}
