// SPDX-License-Identifier: Apache-2.0
/** Changes to an exhibit that touch several of its fields, so that it stays one the lab can answer. */
import type { FactorSurvey, Survey } from "../api/generated";
import { isFigure, type Kind } from "../exhibits/words";
import { type Exhibit, without } from "./exhibit";

export type Side = "rows" | "columns";

const MAX_CURVES = 12;
const MAX_SERIES = 24;

const METRIC_COUNTS: Partial<Record<Kind, number>> = { number: 1, scatter: 2, cdf: 1, trace: 0 };

export const isCurves = (kind: Kind) => kind === "cdf" || kind === "trace";

export const ranksCells = (kind: Kind) => kind === "table" || kind === "heatmap";

export const otherSide = (side: Side): Side => (side === "rows" ? "columns" : "rows");

export function mayPlace(kind: Kind, factor: string): boolean {
  if (kind === "scatter") return !["metric", "origin", "unit"].includes(factor);
  return factor !== "metric" || !(kind in METRIC_COUNTS);
}

/** What must still be chosen before the lab is asked, if anything. */
export function lacking({ kind, metrics }: Exhibit): string | undefined {
  if (kind === "scatter" && metrics.length < 2)
    return "Choose two metrics: the first is x, and the second y.";
  return kind !== "trace" && metrics.length === 0 ? "Choose a metric." : undefined;
}

/** Where the kind takes only so many, the newest pushes out the one before it. */
export function withMetrics(exhibit: Exhibit, wanted: string[]): Exhibit {
  const most = METRIC_COUNTS[exhibit.kind] ?? wanted.length;
  const metrics =
    wanted.length > most ? [...wanted.slice(0, most - 1), ...wanted.slice(-1)] : wanted;
  const better = Object.entries(exhibit.better).filter(([metric]) => metrics.includes(metric));
  return { ...exhibit, metrics, better: Object.fromEntries(better) };
}

/** A factor stands on one side only. */
export function withSide(exhibit: Exhibit, side: Side, factors: string[]): Exhibit {
  const others = exhibit[otherSide(side)].filter((factor) => !factors.includes(factor));
  return { ...exhibit, [side]: factors, [otherSide(side)]: others };
}

export function withFilter(exhibit: Exhibit, factor: string, values: unknown[]): Exhibit {
  const where =
    values.length > 0 ? { ...exhibit.where, [factor]: values } : without(exhibit.where, factor);
  return { ...exhibit, where };
}

/** It keeps all that the new kind can show, and sets right what the lab would refuse. */
export function withKind(exhibit: Exhibit, kind: Kind, survey: Survey): Exhibit {
  const placeable = (factor: string) => mayPlace(kind, factor);
  const sameAxes = [kind, exhibit.kind].every((each) => each === "bar" || each === "line");
  const changed: Exhibit = {
    ...withMetrics({ ...exhibit, kind }, metricsFor(exhibit, kind, survey)),
    rows: exhibit.rows.filter(placeable),
    columns: exhibit.columns.filter(placeable),
    baseline: isCurves(kind) ? null : exhibit.baseline,
    references: sameAxes ? exhibit.references.filter(({ axis }) => axis === "y") : [],
    log_x: false,
    log_y: isFigure(kind) && !isCurves(kind) && exhibit.log_y,
    observed: null,
    marker: null,
    span_s: null,
  };
  return fitted(changed, survey);
}

function metricsFor({ metrics }: Exhibit, kind: Kind, survey: Survey): string[] {
  const known = [...new Set([...metrics, ...survey.metrics.map(({ name }) => name)])];
  const kept = known.slice(0, METRIC_COUNTS[kind] ?? Math.max(1, metrics.length));
  const unitsOf = (metric?: string) =>
    String(survey.metrics.find(({ name }) => name === metric)?.units);
  const oneAxis = isFigure(kind) && kind !== "scatter";
  return kept.filter((metric) => !oneAxis || unitsOf(metric) === unitsOf(kept[0]));
}

/** Moves or narrows factors until the kind has room for them. None is pooled unasked. */
function fitted(exhibit: Exhibit, survey: Survey): Exhibit {
  const { kind, rows, columns, metrics, where, baseline } = exhibit;
  const valuesOf = (factor: string) =>
    factor === "metric" ? metrics : (where[factor] ?? factorNamed(survey, factor)?.values ?? []);
  const size = (factors: string[]) =>
    factors.reduce((product, factor) => product * (valuesOf(factor).length || 1), 1);

  const placed = [...columns, ...rows];
  const [outermost] = placed;
  if (outermost && (kind === "number" || (isCurves(kind) && size(placed) > MAX_CURVES))) {
    const isBaseline = (value: unknown) =>
      JSON.stringify(value) === JSON.stringify(baseline?.where[outermost]);
    const values = valuesOf(outermost);
    const kept = [...values.filter((value) => !isBaseline(value)), ...values].slice(0, 1);
    const others = (factors: string[]) => factors.filter((factor) => factor !== outermost);
    const narrowed = withFilter(exhibit, outermost, kept);
    return fitted({ ...narrowed, rows: others(rows), columns: others(columns) }, survey);
  }

  // With nothing along x, a figure would be one heap.
  const heap = columns.length === 0 && (kind !== "bar" || metrics.length === 1);
  if (
    ["bar", "line", "scatter"].includes(kind) &&
    rows.length > 0 &&
    (heap || size(rows) > MAX_SERIES)
  ) {
    return fitted(withSide(exhibit, "columns", [...rows.slice(-1), ...columns]), survey);
  }
  return exhibit;
}

export function factorNamed({ factors }: Survey, name: string): FactorSurvey | undefined {
  return factors.find((factor) => factor.name === name);
}
