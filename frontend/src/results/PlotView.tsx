// SPDX-License-Identifier: Apache-2.0
import { Fragment } from "react";
import type { PlotPointOutput, PlotViewOutput } from "../api/generated";
import { formatValue } from "../format/units";
import { OriginTag, Reading } from "../ui/labels";
import { Panel } from "../ui/Panel";
import { seriesColor } from "../ui/palette";
import classes from "./PlotView.module.css";

const fill = (series: number) => ({ background: `var(--mantine-color-${seriesColor(series)}-7)` });

/** Bars lie on their side, so that long names stay readable. They always start at zero. */
export function PlotView({ view }: { view: PlotViewOutput }) {
  const points = view.series.flatMap(({ name, points }, series) =>
    points.map((point) => ({ ...point, name, series })),
  );
  const values = points.flatMap(({ y, low, high }) => [y, low ?? y, high ?? y]);
  const least = Math.min(0, ...values);
  const span = Math.max(0, ...values) - least || 1;
  const between = (a: number, b: number) => ({
    left: `${(100 * (Math.min(a, b) - least)) / span}%`,
    width: `${(100 * Math.abs(a - b)) / span}%`,
  });

  return (
    <Panel title={view.title} actions={<OriginTag origin={view.origin} />}>
      <figure className={classes.plot} aria-label={`${view.y_label}, by ${view.x_label}`}>
        {[...new Set(points.map((point) => point.x))].map((category) => {
          const bars = points.filter((point) => point.x === category);
          return (
            <div key={category} className={classes.category}>
              <code style={{ gridRow: `span ${bars.length}` }}>{category}</code>
              {bars.map((bar) => (
                <Fragment key={bar.series}>
                  <div role="img" className={classes.track} {...named(bar.name, bar, view.unit)}>
                    <div
                      className={classes.bar}
                      style={{ ...between(0, bar.y), ...fill(bar.series) }}
                    />
                    {bar.low !== null && bar.high !== null && (
                      <div className={classes.whisker} style={between(bar.low, bar.high)} />
                    )}
                  </div>
                  <div className={classes.value}>
                    <Reading value={bar.y} unit={view.unit} />
                  </div>
                </Fragment>
              ))}
            </div>
          );
        })}
        <figcaption>
          <span>{view.y_label}</span>
          {view.series.length > 1 &&
            view.series.map(({ name }, series) => (
              <span key={name}>
                <span className={classes.swatch} style={fill(series)} />
                {name}
              </span>
            ))}
        </figcaption>
      </figure>
    </Panel>
  );
}

function named(series: string, { low, high }: PlotPointOutput, unit: string) {
  const title =
    low === null || high === null
      ? series
      : `${series}: from ${formatValue(low, unit)} to ${formatValue(high, unit)}`;
  return { title, "aria-label": title };
}
