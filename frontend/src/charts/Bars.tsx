// SPDX-License-Identifier: Apache-2.0
import { shapeTarget } from "../exhibits/Targets";
import classes from "./charts.module.css";
import { type Drawing, Frame } from "./Frame";
import { Gap, seriesStyle, Whiskers } from "./marks";

const [LEAST_BAR, MOST_BAR] = [5, 64];

/** Bars start at zero, or on a log axis at its foot. */
export function Bars(drawing: Drawing) {
  const { pivot } = drawing.answer;
  const { series } = drawing.chart;
  const ys = series.flatMap(({ points }) => points.flatMap(({ y, low, high }) => [y, low, high]));
  return (
    <Frame {...drawing} xs={[]} ys={[0, ...ys]} leastBand={(series.length + 1) * LEAST_BAR}>
      {(plot) => {
        const width = Math.min(MOST_BAR, plot.band / (series.length + 0.8));
        const inset = Math.min(1, width / 10);
        return series.map(({ points }, index) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: names may repeat, and the order is fixed
          <g key={index} style={seriesStyle(index)}>
            {points.map((point, position) => {
              const x = plot.x(point.x ?? position) + (index - (series.length - 1) / 2) * width;
              const [foot, y] = [plot.y(0), plot.y(point.y ?? 0)];
              return (
                <g
                  key={String(point.cells)}
                  {...shapeTarget(pivot, point.cells, index + position === 0)}
                >
                  {point.y === null ? (
                    <Gap text={point.gap} x={x} plot={plot} />
                  ) : (
                    <>
                      <rect
                        x={x - width / 2}
                        y={Math.min(foot, y) - 6}
                        width={width}
                        height={Math.abs(foot - y) + 12}
                        className={classes.reach}
                      />
                      <rect
                        x={x - width / 2 + inset}
                        y={Math.min(foot, y)}
                        width={width - 2 * inset}
                        height={Math.max(1, Math.abs(foot - y))}
                        className={classes.bar}
                        data-hollow={point.single || undefined}
                      />
                      <Whiskers
                        point={point}
                        x={x}
                        y={y}
                        plot={plot}
                        cap={Math.min(5, width / 4)}
                      />
                    </>
                  )}
                </g>
              );
            })}
          </g>
        ));
      }}
    </Frame>
  );
}
