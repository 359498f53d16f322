// SPDX-License-Identifier: Apache-2.0
import { Group, Pagination, Text } from "@mantine/core";
import { type CSSProperties, useLayoutEffect, useRef, useState } from "react";
import type { Answer, Headings } from "../api/generated";
import { CellText } from "./CellText";
import classes from "./pivot.module.css";
import { spansOf } from "./spans";
import { target } from "./Targets";

/** A browser lays out this many cells without a pause. A larger pivot is shown in parts. */
const MAX_CELLS_SHOWN = 600;
const MAX_COLUMNS_SHOWN = 48;

type Part = ReturnType<typeof usePart>;

function usePart(headings: Headings, size: number) {
  const [wanted, show] = useState(1);
  const total = headings.values.length;
  const pages = Math.ceil(total / size) || 1;
  const page = Math.min(wanted, pages);
  const start = (page - 1) * size;
  const values = headings.values.slice(start, start + size);
  const spans = headings.factors.map((_, level) => spansOf(values, level));
  const label = (index: number, level: number) => headings.labels[start + index]?.[level];
  return { page, pages, show, total, start, end: start + values.length, spans, label };
}

/** Tells the headings how far from the edges to stick. */
function useStickyLevels() {
  const ref = useRef<HTMLTableElement>(null);
  useLayoutEffect(() => {
    const table = ref.current as HTMLTableElement;
    const measure = () => {
      let left = 0;
      table.querySelectorAll("tbody tr:first-child th").forEach((heading, level) => {
        table.style.setProperty(`--left-${level}`, `${left}px`);
        left += heading.getBoundingClientRect().width;
      });
      table.parentElement?.style.setProperty("--headings-width", `${left}px`);
      table.parentElement?.style.setProperty("--headings-height", `${table.tHead?.offsetHeight}px`);
    };
    const observer = new ResizeObserver(measure);
    observer.observe(table);
    return () => observer.disconnect();
  });
  return ref;
}

const stuckAt = (level: number) => ({ left: `var(--left-${level})` });

export function PivotTable({ answer: { pivot, origins, title, exhibit } }: { answer: Answer }) {
  const across = Math.max(1, Math.min(MAX_COLUMNS_SHOWN, pivot.columns.values.length));
  const columns = usePart(pivot.columns, across);
  const rows = usePart(pivot.rows, Math.floor(MAX_CELLS_SHOWN / across));
  const table = useStickyLevels();

  const valued = pivot.cells.flat().filter(({ estimate }) => estimate.value !== null);
  const withUnit =
    new Set(valued.map(({ estimate }) => estimate.unit)).size > 1 ||
    valued.some(({ change }) => change);
  const metrics = new Set(pivot.cells.map(([first]) => first?.metric));
  const [metric = ""] = metrics;
  const onlyHeading =
    metrics.size > 1 ? "value" : (new Map(Object.entries(exhibit.labels)).get(metric) ?? metric);
  const rowNames = pivot.rows.names;
  const groupStarts = ({ spans }: Part) => new Set(spans.at(-2)?.map(({ start }) => start));
  const [rowStarts, columnStarts] = [groupStarts(rows), groupStarts(columns)];

  return (
    <>
      <div className={classes.scroller} style={{ "--columns": across } as CSSProperties}>
        <table ref={table} aria-label={title} className={classes.pivot}>
          <thead>
            {columns.spans.map((spans, level) => (
              <tr key={pivot.columns.factors[level]}>
                <th scope="row" colSpan={rowNames.length || 1} className={classes.columnFactor}>
                  {pivot.columns.names[level]}
                </th>
                {spans.map(({ start, length }) => (
                  <th
                    key={start}
                    scope="col"
                    colSpan={length}
                    data-starts={columnStarts.has(start) || undefined}
                  >
                    <span>{columns.label(start, level)}</span>
                  </th>
                ))}
              </tr>
            ))}
            {rowNames.length > 0 && (
              <tr className={classes.rowFactors}>
                {pivot.rows.factors.map((factor, level) => (
                  <th key={factor} scope="col" style={stuckAt(level)}>
                    {rowNames[level]}
                  </th>
                ))}
                {columns.spans.length > 0 ? (
                  <td colSpan={columns.end - columns.start} />
                ) : (
                  <th>{onlyHeading}</th>
                )}
              </tr>
            )}
          </thead>
          <tbody>
            {pivot.cells.slice(rows.start, rows.end).map((line, row) => (
              // biome-ignore lint/suspicious/noArrayIndexKey: a row is its place in the pivot
              <tr key={row} data-starts={rowStarts.has(row) || undefined}>
                {rowNames.length === 0 && columns.spans.length > 0 && <td />}
                {rows.spans.map((spans, level) => {
                  const span = spans.find(({ start }) => start === row);
                  return (
                    span && (
                      <th
                        key={pivot.rows.factors[level]}
                        scope="row"
                        rowSpan={span.length}
                        style={stuckAt(level)}
                      >
                        <span>{rows.label(row, level)}</span>
                      </th>
                    )
                  );
                })}
                {line.slice(columns.start, columns.end).map((cell, column) => (
                  <td
                    // biome-ignore lint/suspicious/noArrayIndexKey: a cell is its place in the pivot
                    key={column}
                    data-starts={columnStarts.has(column) || undefined}
                    data-best={cell.best || undefined}
                  >
                    <button
                      type="button"
                      className={classes.cell}
                      {...target([[rows.start + row, columns.start + column]], row + column === 0)}
                    >
                      <CellText cell={cell} withUnit={withUnit} withOrigin={origins.length > 1} />
                    </button>
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <PartChoice noun="Rows" part={rows} />
      <PartChoice noun="Columns" part={columns} />
    </>
  );
}

function PartChoice({ noun, part }: { noun: string; part: Part }) {
  if (part.pages === 1) return null;
  return (
    <Group component="nav" aria-label={noun} justify="space-between" px={14} py={6}>
      <Text c="dimmed">
        {noun} {part.start + 1} to {part.end} of {part.total}
      </Text>
      <Pagination
        size="sm"
        value={part.page}
        total={part.pages}
        onChange={part.show}
        getControlProps={(control) => ({
          "aria-label": `Go to the ${control} ${noun.toLowerCase()}`,
        })}
      />
    </Group>
  );
}
