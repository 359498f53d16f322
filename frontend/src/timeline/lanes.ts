// SPDX-License-Identifier: Apache-2.0
/** Turns the lab's view of a trace into lanes that can be drawn. */
import type { DigitalView, Envelope, Measurand, TraceHeader, TraceView } from "../api/generated";

const UNITS = { power: "W", current: "A", voltage: "V" };
const TOTAL = "total";
const MOST_LANES_AT_FIRST = 12;

export type Curve = Envelope & {
  /** Where each bucket starts, and then where the last one ends. */
  edges: number[];
  /** Whether each bucket is one sample. */
  raw: boolean;
  /** Whether a value lasts until the next, or else is joined to it by a line. */
  holds: boolean;
  /** Stands before its reading, in a lane whose curves are not one for each trace. */
  name?: string;
};

export type Lane = {
  /** Names it in a URL. A rail and a digital line may share a name, but not a key. */
  key: string;
  name: string;
  /** Null for a digital line. */
  unit: string | null;
  /** One for each trace that is drawn in it. */
  curves: Curve[];
  /** Whether it is as tall as the first, and stands above any intervals. */
  featured?: boolean;
};

/** Something that the Lanes menu can hide. */
export type Hideable = Pick<Lane, "key" | "name">;

type Head = Omit<Lane, "curves">;

function headOf(rail: string, quantity: Measurand): Head {
  const name = quantity === "power" ? rail : `${rail} ${quantity}`;
  return { key: `${rail}.${quantity}`, name, unit: UNITS[quantity] };
}

/** The whole board's power first, if the trace tells it. Times are counted from `zero`. */
export function everyLane(view: TraceView, header: TraceHeader, zero = 0): Lane[] {
  const edges = (view.end_ns === null ? [] : [...view.times_ns, view.end_ns]).map((t) => t - zero);
  const lane = (head: Head, { min, max, mean }: Envelope): Lane => {
    const holds = !view.raw || header.sample_kind === "mean" || head.unit === null;
    return { ...head, curves: [{ edges, min, max, mean, raw: view.raw, holds }] };
  };
  const channels = view.channels.map((series) =>
    lane(headOf(series.rail, series.quantity), series),
  );
  return [
    ...(view.total ? [lane({ key: TOTAL, name: "Total", unit: "W" }, view.total)] : []),
    ...channels.filter(({ unit }) => unit === "W"),
    ...channels.filter(({ unit }) => unit !== "W"),
    ...view.digital.map((line) =>
      lane({ key: `${line.name}.digital`, name: line.name, unit: null }, levelsOf(line)),
    ),
  ];
}

/** A rail that is the whole board comes first, and is not drawn again as the total. */
export function lanesOf(view: TraceView, header: TraceHeader): Lane[] {
  const lanes = everyLane(view, header);
  const rails = new Set(header.channels.map(({ rail }) => rail));
  const whole = header.total_rail ?? (rails.size === 1 ? header.channels[0]?.rail : undefined);
  const own = lanes.find(({ key }) => whole !== undefined && key === headOf(whole, "power").key);
  if (!own) return lanes;
  const name = rails.size > 1 ? `${own.name} (total)` : own.name;
  return [{ ...own, name }, ...lanes.filter(({ key }) => key !== TOTAL && key !== own.key)];
}

/** Where lanes are many, a rail's power stands for its current and voltage until they are wanted. */
export function hiddenAtFirst(lanes: Lane[]): string[] {
  if (lanes.length <= MOST_LANES_AT_FIRST) return [];
  const keys = new Set(lanes.map(({ key }) => key));
  return [...keys].filter((key) => {
    const power = key.replace(/\.(current|voltage)$/, ".power");
    return power !== key && keys.has(power);
  });
}

function levelsOf({ levels }: DigitalView): Envelope {
  const as = (values: Record<"low" | "high" | "both", number | null>) =>
    levels.map((level) => level && values[level]);
  return {
    min: as({ low: 0, high: 1, both: 0 }),
    max: as({ low: 0, high: 1, both: 1 }),
    mean: as({ low: 0, high: 1, both: null }),
  };
}
