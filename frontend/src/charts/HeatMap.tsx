// SPDX-License-Identifier: Apache-2.0
import { useId } from "react";
import { shapeTarget } from "../exhibits/Targets";
import { ORIGIN_MARKS, shownOf } from "../exhibits/words";
import { CategoryAxis, heightOf } from "./CategoryAxis";
import classes from "./charts.module.css";
import type { Drawing } from "./Frame";
import { type Scale, scaleOver } from "./scales";
import { cutTo, LINE_HEIGHT, widthOf } from "./text";

const [LEAST_WIDTH, MOST_WIDTH, KEY_HEIGHT] = [12, 140, 58];

const shade = (share: number) =>
  `color-mix(in oklab, var(--hot) ${(100 * share).toFixed(1)}%, var(--cold))`;

export function HeatMap({ answer: { pivot, origins, title }, chart, width }: Drawing) {
  const { rows, columns, cells } = pivot;
  const shown = cells.flat().map(shownOf);
  const scale = scaleOver(
    shown.map(({ value }) => value),
    4,
    chart.y.log,
  );
  const rowNames = rows.labels.map((path) => path.join(" · "));
  const left = Math.min(widthOf(rowNames), width / 3) + 10;
  const band = Math.max(LEAST_WIDTH, Math.min(MOST_WIDTH, (width - left) / columns.labels.length));
  const height = Math.max(14, Math.min(40, 480 / rowNames.length));
  const [inner, bottom] = [band * columns.labels.length, KEY_HEIGHT + height * rowNames.length];
  const labelTop = bottom + Math.max(0, heightOf(columns, band));
  const roomy = band >= widthOf(shown.map(({ text }) => text)) + (origins.length > 1 ? 8 : 2);
  const visible = Math.min(inner, width - left);
  return (
    <svg
      className={classes.chart}
      width={Math.max(width, left + inner)}
      height={labelTop + LINE_HEIGHT + 6}
      aria-label={title}
    >
      <Key
        scale={scale}
        label={cutTo(chart.y.label, width - left)}
        left={left}
        width={Math.min(340, width - left - 24)}
      />
      {cells.map((line, row) => (
        <g
          key={String(rows.values[row])}
          transform={`translate(${left} ${KEY_HEIGHT + row * height})`}
        >
          <text x={-7} y={height / 2} textAnchor="end" className={classes.ticks}>
            {cutTo(rowNames[row] ?? "", left - 8)}
          </text>
          {line.map((cell, column) => {
            const { value, text, low } = shownOf(cell);
            const share = value !== null && scale.holds(value) ? scale.share(value) : null;
            const mark = origins.length > 1 && cell.origin ? ORIGIN_MARKS[cell.origin] : "";
            const x = column * band;
            return (
              <g key={x} {...shapeTarget(pivot, [[row, column]], row + column === 0)}>
                <rect
                  x={x + 0.5}
                  y={0.5}
                  width={band - 1}
                  height={height - 1}
                  className={classes.patch}
                  style={share === null ? undefined : { fill: shade(share) }}
                />
                {(roomy || share === null || mark) && (
                  <text
                    x={x + band / 2}
                    y={height / 2}
                    className={classes.patchText}
                    data-hot={(share ?? 0) > 0.55 || undefined}
                    fontStyle={low === null ? "italic" : undefined}
                    fontWeight={cell.best ? 700 : undefined}
                  >
                    {roomy ? text : share === null && "×"}
                    {mark}
                  </text>
                )}
              </g>
            );
          })}
        </g>
      ))}
      <CategoryAxis categories={columns} left={left} top={bottom} band={band} />
      <text x={left + visible / 2} y={labelTop + 12} textAnchor="middle">
        {cutTo(chart.x.label, visible + left)}
      </text>
    </svg>
  );
}

type KeyProps = { scale: Scale; label: string; left: number; width: number };

function Key({ scale, label, left, width }: KeyProps) {
  const id = useId();
  return (
    <g transform={`translate(${left} 0)`}>
      <linearGradient id={id}>
        {[0, 0.25, 0.5, 0.75, 1].map((share) => (
          <stop key={share} offset={share} style={{ stopColor: shade(share) }} />
        ))}
      </linearGradient>
      <text y={8}>{label}</text>
      <rect y={20} width={width} height={10} fill={`url(#${id})`} />
      {scale.ticks.map(({ value, text }) => (
        <text
          key={value}
          x={scale.share(value) * width}
          y={41}
          textAnchor="middle"
          className={classes.ticks}
        >
          {text}
        </text>
      ))}
    </g>
  );
}
