// SPDX-License-Identifier: Apache-2.0
/** An answer's cells in words. Every digit is the lab's. */
import type { Cell, Estimate, ExhibitOutput, Headings, Origin, Pivot } from "../api/generated";
import { formatCount } from "../format/units";

export type Kind = ExhibitOutput["kind"];

/** A cell's row and column. */
export type Place = [row: number, column: number];

export const KIND_NAMES: Record<Kind, string> = {
  table: "Table",
  number: "Number",
  bar: "Bar",
  line: "Line",
  scatter: "Scatter",
  cdf: "CDF",
  heatmap: "Heat map",
  trace: "Trace",
};

/** As in the lab's exports. */
export const ORIGIN_MARKS: Record<Origin, string> = {
  measured: "",
  emulated: "†",
  modelled: "‡",
  imported: "§",
};

export const isFigure = (kind: Kind) => kind !== "table" && kind !== "number";

export const cellAt = ({ cells }: Pivot, [row, column]: Place) => cells[row]?.[column] as Cell;

export const shownOf = (cell: Cell): Estimate => cell.change ?? cell.estimate;

export const isDoubtful = ({ state }: Estimate) => state !== "ok" && state !== "baseline";

export function unitText({ value, unit }: Estimate): string {
  if (value === null || !unit) return "";
  return unit === "%" || unit === "×" ? unit : ` ${unit}`;
}

/** The interval, or else why a value has none. */
export function intervalText({ state, margin_text, low_text, high_text }: Estimate): string {
  if (margin_text) return `±${margin_text}`;
  if (low_text || high_text) return `[${low_text}, ${high_text}]`;
  return ["single", "unbounded", "baseline"].includes(state) ? state : "";
}

export function countText({ runs, boots }: Cell): string {
  return `n=${runs.length}${boots < runs.length ? `, ${formatCount(boots, "boot")}` : ""}`;
}

export function leftOutText({ left_out }: Cell): string {
  return Object.entries(left_out)
    .map(([reason, runs]) => `${runs.length} ${reason}`)
    .join(", ");
}

function estimateText(estimate: Estimate): string {
  const interval = estimate.low === null && estimate.high === null ? "" : intervalText(estimate);
  return `${estimate.text}${unitText(estimate)} ${interval}`.trimEnd();
}

function pairsOf({ names, labels }: Headings, index: number): string[] {
  return names.map((name, level) => `${name} = ${labels[index]?.[level]}`);
}

/** What these cells have in common, such as "method = ours, task = RTE". */
export function placeText({ rows, columns }: Pivot, places: Place[]): string {
  const [first = [], ...others] = places.map(([row, column]) => [
    ...pairsOf(rows, row),
    ...pairsOf(columns, column),
  ]);
  return first.filter((pair) => others.every((other) => other.includes(pair))).join(", ");
}

export function cellLines(cell: Cell): string[] {
  const { metric, estimate, change, origin, best } = cell;
  const left = leftOutText(cell);
  const facts = [countText(cell), origin, best && "best", left && `left out: ${left}`];
  return [
    estimate.text && `${metric}: ${estimateText(estimate)}`,
    change && change.state !== "baseline" && `Against the baseline: ${estimateText(change)}`,
    facts.filter(Boolean).join(" · "),
    ...new Set([estimate.why, change?.why]),
  ].filter((line) => typeof line === "string" && line !== "") as string[];
}

/** All that is known of a cell, point or curve, a line for each thing. */
export function describe(pivot: Pivot, places: Place[]): string {
  const lines = places.flatMap((place) => cellLines(cellAt(pivot, place)));
  return [placeText(pivot, places), ...lines].filter(Boolean).join("\n");
}
