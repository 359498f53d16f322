// SPDX-License-Identifier: Apache-2.0
import type { Headings } from "../api/generated";
import { spansOf } from "../exhibits/spans";
import classes from "./charts.module.css";
import { cutTo, LINE_HEIGHT, widthOf } from "./text";

const MAX_UPRIGHT_PIXELS = 130;

export type Categories = Pick<Headings, "values" | "labels">;

/** The innermost labels stand upright where they do not fit side by side. */
function uprightPixels({ labels }: Categories, band: number): number {
  const widest = widthOf(labels.map((path) => path.at(-1) ?? ""));
  return widest + 4 > band ? Math.min(widest, MAX_UPRIGHT_PIXELS) + 6 : 0;
}

export function heightOf(categories: Categories, band: number): number {
  const levels = categories.labels[0]?.length ?? 0;
  return 4 + (levels - 1) * (LINE_HEIGHT + 4) + (uprightPixels(categories, band) || LINE_HEIGHT);
}

type Props = { categories: Categories; left: number; top: number; band: number };

/** A row of labels for each factor, the innermost nearest to the plot. */
export function CategoryAxis({ categories, left, top, band }: Props) {
  const { values, labels } = categories;
  const inner = (labels[0]?.length ?? 0) - 1;
  const upright = uprightPixels(categories, band);
  const every = upright ? Math.ceil(13 / band) : 1;
  const outerLevels = Array.from({ length: Math.max(0, inner) }, (_, level) => level);
  return (
    <g className={classes.ticks} transform={`translate(${left} ${top})`}>
      {labels.map((path, index) => {
        const [x, text] = [(index + 0.5) * band, path[inner] ?? ""];
        if (index % every) return null;
        return upright ? (
          <text key={x} transform={`translate(${x} 6) rotate(-90)`} textAnchor="end">
            {cutTo(text, upright)}
          </text>
        ) : (
          <text key={x} x={x} y={12} textAnchor="middle">
            {text}
          </text>
        );
      })}
      {outerLevels.flatMap((level) => {
        const y = 6 + (upright || LINE_HEIGHT) + (inner - level - 1) * (LINE_HEIGHT + 4);
        return spansOf(values, level).map(({ start, length }) => (
          <g key={`${level} ${start}`} transform={`translate(${start * band} ${y})`}>
            <line x1={3} x2={length * band - 3} className={classes.rule} />
            <text x={(length * band) / 2} y={10} textAnchor="middle">
              {cutTo(labels[start]?.[level] ?? "", length * band)}
            </text>
          </g>
        ));
      })}
    </g>
  );
}
