// SPDX-License-Identifier: Apache-2.0
/** What two runs have in common, and what they have not. */
import type { Dataset, Quantity, RunRecord } from "../api/generated";
import { quantityOf } from "../exhibits/records";
import { valueText } from "../format/values";

/** A side is undefined where that run has no such thing. */
export type Line<T = string> = { name: string; a: T | undefined; b: T | undefined; same: boolean };

type Facts = Map<string, unknown>;

const WHERE = [
  "campaign",
  "campaign_id",
  "experiment",
  "commit",
  "board",
  "board_kind",
  "host",
  "repeat",
];
const IMAGE = ["image", "image_id"];
const NOT_PARAMETERS = new Set([...WHERE, ...IMAGE, "run"]);

function linesOf<T>(a: Map<string, T>, b: Map<string, T>): Line<T>[] {
  return [...new Set([...a.keys(), ...b.keys()])].map((name) => {
    const sides = { a: a.get(name), b: b.get(name) };
    return { name, ...sides, same: JSON.stringify(sides.a) === JSON.stringify(sides.b) };
  });
}

function spelt(line: Line<unknown>): Line {
  const [a, b] = [line.a, line.b].map((value) => (value === undefined ? value : valueText(value)));
  // The number 9 and the text "9" differ, and must look it.
  if (a === b && !line.same)
    return { ...line, a: JSON.stringify(line.a), b: JSON.stringify(line.b) };
  return { ...line, a, b };
}

function picked({ factors }: RunRecord, names: string[]): [string, unknown][] {
  return names.map((name) => [name.replace("_", " "), factors[name] ?? undefined]);
}

function parametersOf({ factors }: RunRecord): Facts {
  return new Map(Object.entries(factors).filter(([name]) => !NOT_PARAMETERS.has(name)));
}

function imageOf(run: RunRecord, { images }: Dataset): Facts {
  const used = images.filter(({ id }) => String(run.factors.image_id).includes(id));
  const sources = used.flatMap(({ name, sources }) =>
    Object.entries(sources).map(([source, version]): [string, unknown] => [
      `${used.length > 1 ? `${name}: ` : ""}source ${source}`,
      version,
    ]),
  );
  return new Map([...picked(run, IMAGE), ...sources]);
}

export function sectionsOf(a: RunRecord, b: RunRecord, data: Dataset): Record<string, Line[]> {
  const compare = (factsOf: (run: RunRecord) => Facts) =>
    linesOf(factsOf(a), factsOf(b))
      .filter((line) => line.a !== undefined || line.b !== undefined)
      .map(spelt);
  return {
    Parameters: compare(parametersOf),
    "Board, commit and campaign": compare(
      (run) =>
        new Map([["state", run.state], ...picked(run, WHERE), ["boot", run.boot ?? undefined]]),
    ),
    Image: compare((run) => imageOf(run, data)),
    Software: compare(({ software }) => new Map(Object.entries(software))),
  };
}

export function metricLines(a: RunRecord, b: RunRecord): Line<Quantity | undefined>[] {
  const quantities = (run: RunRecord) =>
    new Map(Object.keys(run.metrics).map((metric) => [metric, quantityOf(run, metric)]));
  const ofOneRail = ({ name }: Line<unknown>) => Number(name.includes("@"));
  return linesOf(quantities(a), quantities(b)).sort((x, y) => ofOneRail(x) - ofOneRail(y));
}

/** How far b is from a, or else why that cannot be said. The share is null if a is zero. */
export function changeOf(
  a?: Quantity,
  b?: Quantity,
): { by: number; share: number | null } | string {
  if (!a || !b) return "Only one run has it";
  if (a.origin !== b.origin) return "Origins differ";
  if (a.unit !== b.unit) return "Units differ";
  const by = b.value - a.value;
  const share = by / Math.abs(a.value);
  return Number.isFinite(by) ? { by, share: Number.isFinite(share) ? share : null } : "Too large";
}
