// SPDX-License-Identifier: Apache-2.0
/** An exhibit to and from the explorer's URL, which leaves out whatever has its default. */
import type { ExhibitOutput } from "../api/generated";
import type { ExhibitView } from "./address";

export type Exhibit = ExhibitOutput;

export const BLANK: Exhibit = {
  kind: "table",
  title: "",
  metrics: [],
  where: {},
  rows: [],
  columns: [],
  statistic: "mean",
  confidence: 0.95,
  baseline: null,
  better: {},
  mark_best: false,
  intervals: true,
  decimals: null,
  labels: {},
  log_x: false,
  log_y: false,
  references: [],
  observed: null,
  marker: null,
  span_s: null,
  wide: false,
};

const FIELDS = Object.keys(BLANK) as (keyof Exhibit)[];

/** A URL with no kind has not been edited yet, and starts from the lab's suggestion. */
export function exhibitIn(view: ExhibitView, suggested: Exhibit | null): Exhibit {
  const start = (!view.kind && suggested) || BLANK;
  return Object.fromEntries(FIELDS.map((field) => [field, view[field] ?? start[field]])) as Exhibit;
}

export function searchFor(exhibit: Exhibit): ExhibitView {
  const isDefault = (field: keyof Exhibit) =>
    field !== "kind" && JSON.stringify(exhibit[field]) === JSON.stringify(BLANK[field]);
  return Object.fromEntries(
    FIELDS.map((field) => [field, isDefault(field) ? undefined : exhibit[field]]),
  );
}

export function without<T>(mapping: Record<string, T>, key: string): Record<string, T> {
  return Object.fromEntries(Object.entries(mapping).filter(([name]) => name !== key));
}

export const UNEDITED: ExhibitView = { ...searchFor(BLANK), kind: undefined };
