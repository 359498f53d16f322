// SPDX-License-Identifier: Apache-2.0
import type { ReactNode } from "react";
import type { Answer, Chart, ReferenceOutput } from "../api/generated";
import { type Categories, CategoryAxis, heightOf } from "./CategoryAxis";
import classes from "./charts.module.css";
import { type Maybe, scaleOver, type Tick, tickText } from "./scales";
import { LINE_HEIGHT, widthOf } from "./text";

const [TOP, RIGHT, PLOT_HEIGHT] = [12, 24, 300];

export type Drawing = { answer: Answer; chart: Chart; width: number };

/** Where values fall, in pixels. On an axis of categories, x takes an index. */
export type Plot = {
  x: (value: number) => number;
  y: (value: number) => number;
  /** The width of one category. */
  band: number;
  bottom: number;
};

type Props = Drawing & {
  /** All that the axes must reach. */
  xs: Maybe[];
  ys: Maybe[];
  /** Below this width for each category, the chart grows and scrolls. */
  leastBand?: number;
  children: (plot: Plot) => ReactNode;
};

function categoriesOf({ pivot: { columns } }: Answer, names: string[]): Categories {
  const flat = names.map((name) => [name]);
  const tiered = columns.factors.length > 1 && columns.labels.length === names.length;
  return tiered ? columns : { values: flat, labels: flat };
}

/** The lines that were asked for, and one where the baseline lies. */
function referencesOf(
  { exhibit: { references, baseline } }: Answer,
  chart: Chart,
): ReferenceOutput[] {
  const level = baseline?.relation === "ratio" ? 1 : 0;
  const drawn = !baseline || references.some(({ axis, value }) => axis === "y" && value === level);
  const all = drawn ? references : [...references, { axis: "y" as const, value: level, label: "" }];
  return all.filter(({ axis }) => !chart[axis].categories);
}

/** A line is best read at the values that were swept, if their labels have room. */
function ticksAt(values: Maybe[], x: Plot["x"]): Tick[] | undefined {
  const distinct = [...new Set(values)]
    .filter((value) => typeof value === "number")
    .sort((a, b) => a - b);
  const ticks = distinct.map((value) => ({ value, text: tickText(value, Math.abs(value)) }));
  const room = widthOf(ticks.map(({ text }) => text)) + 8;
  const fit = distinct
    .slice(1)
    .every((value, index) => x(value) - x(distinct[index] as number) >= room);
  return fit && ticks.length > 1 ? ticks : undefined;
}

/** Axes, grid and reference lines, around whatever its children draw. */
export function Frame({ answer, chart, width, xs, ys, leastBand = 0, children }: Props) {
  const references = referencesOf(answer, chart);
  const along = (axis: "x" | "y") => references.filter((line) => line.axis === axis);
  const reach = (axis: "x" | "y") => along(axis).map(({ value }) => value);

  const yScale = scaleOver([...ys, ...reach("y")], 7, chart.y.log);
  const left = 12 + widthOf(yScale.ticks.map(({ text }) => text));
  const categories = chart.x.categories && categoriesOf(answer, chart.x.categories);
  const count = categories?.labels.length || 1;
  const inner = Math.max(width - left - RIGHT, categories ? count * leastBand : 0, 80);
  const xScale = scaleOver([...xs, ...reach("x")], Math.floor(inner / 85), chart.x.log);

  const [band, bottom] = [inner / count, TOP + PLOT_HEIGHT];
  const x = (value: number) =>
    left + (categories ? (value + 0.5) * band : xScale.share(value) * inner);
  const y = (value: number) => bottom - yScale.share(value) * PLOT_HEIGHT;
  const height = bottom + (categories ? heightOf(categories, band) : LINE_HEIGHT + 4);

  const ownTicks = answer.exhibit.kind === "line" && ticksAt(xs, x);
  const xTicks = ownTicks || xScale.ticks;

  return (
    <svg
      className={classes.chart}
      width={left + inner + RIGHT}
      height={height}
      aria-label={answer.title}
    >
      <g className={classes.ticks}>
        {yScale.ticks.map(({ value, text }) => (
          <g key={value} transform={`translate(${left} ${y(value)})`}>
            <line x2={inner} className={classes.grid} />
            <text x={-7} textAnchor="end">
              {text}
            </text>
          </g>
        ))}
        {!categories &&
          xTicks.map(({ value, text }) => (
            <g key={value} transform={`translate(${x(value)} ${bottom})`}>
              <line y2={-PLOT_HEIGHT} className={classes.grid} />
              <text y={12} textAnchor="middle">
                {text}
              </text>
            </g>
          ))}
      </g>
      {categories && <CategoryAxis categories={categories} left={left} top={bottom} band={band} />}
      <path d={`M${left} ${TOP}V${bottom}h${inner}`} className={classes.rule} />
      {children({ x, y, band, bottom })}
      {references.map(({ axis, value, label }, index) => {
        if (!(axis === "x" ? xScale : yScale).holds(value)) return null;
        const [from, to] =
          axis === "x" ? [`${x(value)} ${bottom}`, PLOT_HEIGHT] : [`${left} ${y(value)}`, inner];
        return (
          <g
            // biome-ignore lint/suspicious/noArrayIndexKey: two lines may be the same
            key={index}
            className={classes.reference}
            transform={`translate(${from}) rotate(${axis === "x" ? -90 : 0})`}
          >
            <line x2={to} />
            <text x={to - 4} y={-8} textAnchor="end">
              {label}
            </text>
          </g>
        );
      })}
    </svg>
  );
}
