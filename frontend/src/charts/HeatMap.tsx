// SPDX-License-Identifier: Apache-2.0
import { useId } from "react";
import type { Cell } from "../api/generated";
import { isDoubtful, ORIGIN_MARKS, type Place, shownOf } from "../exhibits/words";
import { CategoryAxis, heightOf } from "./CategoryAxis";
import classes from "./charts.module.css";
import type { Drawing } from "./Frame";
import { Cross } from "./marks";
import { Gradually, Shape } from "./Shapes";
import { type Scale, scaleOver } from "./scales";
import { cutTo, widthOf } from "./text";

const [LEAST_WIDTH, KEY_HEIGHT] = [12, 40];

/** Text is slow to draw, and nobody reads more values than this. */
const MAX_WORDED = 2000;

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
  const left = Math.min(widthOf(rowNames), width / 3) + 18;
  const band = Math.max(LEAST_WIDTH, Math.floor((width - left) / columns.labels.length));
  const height = Math.max(14, Math.min(40, 480 / rowNames.length));
  const [inner, bottom] = [band * columns.labels.length, KEY_HEIGHT + height * rowNames.length];

  const roomy =
    shown.length <= MAX_WORDED &&
    band >= widthOf(shown.map(({ text }) => text)) + (origins.length > 1 ? 8 : 2);

  return (
    <svg
      className={classes.chart}
      width={Math.max(width, left + inner)}
      height={bottom + Math.max(0, heightOf(columns, band))}
      aria-label={title}
    >
      <Key scale={scale} left={left} width={Math.min(340, width - left - 24)} />
      <g className={classes.ticks} textAnchor="end">
        {rowNames.map((name, row) => (
          <text key={String(rows.values[row])} x={left - 7} y={KEY_HEIGHT + (row + 0.5) * height}>
            {cutTo(name, left - 8)}
          </text>
        ))}
      </g>
      <Gradually pivot={pivot}>
        {cells.flatMap((line, row) =>
          line.map((cell, column) => {
            const place: Place = [row, column];
            const box = {
              x: left + column * band,
              y: KEY_HEIGHT + row * height,
              width: band - 1,
              height: height - 1,
            };
            return (
              <Shape key={String(place)} pivot={pivot} places={[place]} first={row + column === 0}>
                <Patch
                  cell={cell}
                  box={box}
                  scale={scale}
                  roomy={roomy}
                  marked={origins.length > 1}
                />
              </Shape>
            );
          }),
        )}
      </Gradually>
      <CategoryAxis categories={columns} left={left} top={bottom} band={band} />
    </svg>
  );
}

type PatchProps = {
  cell: Cell;
  box: { x: number; y: number; width: number; height: number };
  scale: Scale;
  /** Whether its value has room in it. */
  roomy: boolean;
  /** Whether it must tell its origin. */
  marked: boolean;
};

function Patch({ cell, box, scale, roomy, marked }: PatchProps) {
  const { value, text } = shownOf(cell);
  const share = value !== null && scale.holds(value) ? scale.share(value) : null;
  const words = (roomy ? text : "") + (marked && cell.origin ? ORIGIN_MARKS[cell.origin] : "");
  const middle = { x: box.x + box.width / 2, y: box.y + box.height / 2 };
  return (
    <>
      <rect
        {...box}
        className={classes.patch}
        style={share === null ? undefined : { fill: shade(share) }}
      />
      {share === null && !roomy && <Cross {...middle} />}
      {words && (
        <text
          {...middle}
          className={classes.patchText}
          data-hot={(share ?? 0) > 0.56 || undefined}
          fontStyle={isDoubtful(shownOf(cell)) ? "italic" : undefined}
          fontWeight={cell.best ? 700 : undefined}
        >
          {words}
        </text>
      )}
    </>
  );
}

type KeyProps = { scale: Scale; left: number; width: number };

function Key({ scale, left, width }: KeyProps) {
  const id = useId();
  return (
    <g transform={`translate(${left} 0)`}>
      <linearGradient id={id}>
        {[0, 0.25, 0.5, 0.75, 1].map((share) => (
          <stop key={share} offset={share} style={{ stopColor: shade(share) }} />
        ))}
      </linearGradient>

      <rect y={4} width={width} height={10} fill={`url(#${id})`} />
      {scale.ticks.map(({ value, text }) => (
        <text
          key={value}
          x={scale.share(value) * width}
          y={25}
          textAnchor="middle"
          className={classes.ticks}
        >
          {text}
        </text>
      ))}
    </g>
  );
}
