// SPDX-License-Identifier: Apache-2.0
import type { Curve } from "../api/generated";
import classes from "./charts.module.css";
import { type Drawing, Frame, type Plot } from "./Frame";
import { dashOf, pathThrough, seriesStyle } from "./marks";
import { Shape } from "./Shapes";

/** A CDF rises from nothing, in a step at each x. */
function steps({ x: xs, y: ys }: Curve, plot: Plot): string {
  return pathThrough(
    xs.flatMap((x, index): [number, number][] => [
      [plot.x(x), plot.y(ys[index - 1] ?? 0)],
      [plot.x(x), plot.y(ys[index] ?? 0)],
    ]),
  );
}

function means({ x: xs, y: ys }: Curve, plot: Plot): string {
  return pathThrough(
    ys.map((y, index) => (y === null ? null : [plot.x(xs[index] as number), plot.y(y)])),
  );
}

/** From lowest to highest, in a piece for each stretch between gaps. */
function band({ x: xs, low: lows, high: highs }: Curve, plot: Plot): string {
  const stretches: { x: number; low: number; high: number }[][] = [[]];
  xs.forEach((x, index) => {
    const [low, high] = [lows[index] ?? null, highs[index] ?? null];
    if (low === null || high === null) stretches.push([]);
    else stretches.at(-1)?.push({ x: plot.x(x), low: plot.y(low), high: plot.y(high) });
  });
  return stretches
    .map((stretch) =>
      pathThrough([
        ...stretch.map(({ x, high }): [number, number] => [x, high]),
        ...stretch.toReversed().map(({ x, low }): [number, number] => [x, low]),
      ]),
    )
    .join("");
}

/** CDFs, or traces over one another. */
export function Curves(drawing: Drawing) {
  const { pivot, exhibit } = drawing.answer;
  const { curves } = drawing.chart;
  const stepped = exhibit.kind === "cdf";
  const ys = curves.flatMap(({ y, low, high }) => [...y, ...low, ...high]);
  return (
    <Frame {...drawing} xs={curves.flatMap(({ x }) => x)} ys={[0, ...ys]}>
      {(plot) => (
        <>
          {curves.map((curve, index) => (
            <path
              key={String(curve.cell)}
              d={band(curve, plot)}
              className={classes.band}
              style={seriesStyle(index)}
            />
          ))}
          {curves.map((curve, index) => {
            const d = (stepped ? steps : means)(curve, plot);
            return (
              <Shape
                key={String(curve.cell)}
                pivot={pivot}
                places={[curve.cell]}
                first={index === 0}
                series={index}
              >
                <path d={d} className={classes.lineReach} />
                <path
                  d={d}
                  className={classes.line}
                  strokeDasharray={stepped ? dashOf(index) : undefined}
                />
              </Shape>
            );
          })}
        </>
      )}
    </Frame>
  );
}
