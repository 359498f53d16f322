// SPDX-License-Identifier: Apache-2.0
import { CELLS_QUERY } from "../exhibits/address";
import {
  finite,
  flag,
  listOf,
  mappingOf,
  oneOf,
  positive,
  type Search,
  searchOf,
  sequenceOf,
  text,
} from "../shell/search";

export const KINDS = [
  "table",
  "number",
  "bar",
  "line",
  "scatter",
  "cdf",
  "heatmap",
  "trace",
] as const;
export const RELATIONS = ["ratio", "percent", "points", "difference"] as const;

const anything = (value: unknown) => value;
const fieldsOf = (value: unknown) => mappingOf(anything)(value) ?? {};

function baseline(value: unknown) {
  const { where, relation } = searchOf({ where: mappingOf(anything), relation: oneOf(RELATIONS) })(
    fieldsOf(value),
  );
  return where && { where, relation: relation ?? "ratio" };
}

function reference(line: unknown) {
  const { value, axis, label } = searchOf({ value: finite, axis: oneOf(["x", "y"]), label: text })(
    fieldsOf(line),
  );
  return value === undefined ? undefined : { value, axis: axis ?? "y", label: label ?? "" };
}

function span(value: unknown): number[] | undefined {
  const [from, to] = sequenceOf(finite)(value) ?? [];
  return from === undefined || to === undefined ? undefined : [from, to];
}

/** An exhibit's fields under their own names. The lab judges whether they make sense together. */
export const EXHIBIT_QUERY = {
  kind: oneOf(KINDS),
  title: text,
  metrics: listOf(text),
  where: mappingOf(sequenceOf(anything)),
  rows: listOf(text),
  columns: listOf(text),
  statistic: text,
  confidence: finite,
  baseline,
  better: mappingOf(oneOf(["lower", "higher"])),
  mark_best: flag,
  intervals: (value: unknown) => (value === false ? value : undefined),
  decimals: finite,
  labels: mappingOf(text),
  log_x: flag,
  log_y: flag,
  references: sequenceOf(reference),
  observed: text,
  marker: text,
  span_s: span,
  wide: flag,
};

export const EXPLORER_QUERY = {
  campaigns: listOf(positive),
  /** The item that is being edited. With no campaigns, its frozen runs are explored. */
  report: positive,
  item: positive,
  ...EXHIBIT_QUERY,
  ...CELLS_QUERY,
};

export type ExhibitView = Search<typeof EXHIBIT_QUERY>;
export type ExplorerView = Search<typeof EXPLORER_QUERY>;
