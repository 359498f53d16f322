// SPDX-License-Identifier: Apache-2.0
/** Which figures a trace can give, and why one is missing. */

import type { Figures, Measurand, Measurement, TraceHeader } from "../api/generated";
import { formatValue } from "../format/units";

export type Figure = {
  header: string;
  key: Exclude<keyof Figures, "covered_ns">;
  unit: string;
  needs: Measurand;
  /** A sample as it was read, which a refusal does not withhold. */
  sampled?: boolean;
};

/** What a rail can tell, or with no rail, what any can. Current and voltage tell power. */
export function measurandsOf({ channels }: TraceHeader, rail?: string): Set<Measurand> {
  const rails = rail === undefined ? channels.map((channel) => channel.rail) : [rail];
  const told = new Set<Measurand>();
  for (const name of new Set(rails)) {
    const own = channels
      .filter((channel) => channel.rail === name)
      .map((c) => c.quantity ?? "power");
    for (const quantity of own) told.add(quantity);
    if (own.includes("current") && own.includes("voltage")) told.add("power");
  }
  return told;
}

/** Why the whole board has no energy, if it has none. */
export function whyNoEnergy(header: TraceHeader): string | null {
  const rails = header.total_rail ? [header.total_rail] : header.channels.map(({ rail }) => rail);
  const lacking = [...new Set(rails)].filter((rail) => !measurandsOf(header, rail).has("power"));
  if (lacking.length === 0) return null;
  const told = measurandsOf(header);
  if (told.has("power")) {
    return `The power of ${lacking.join(", ")} is not known, so the whole board has no energy.`;
  }
  const held = told.has("current") ? "current but no voltage" : "voltage but no current";
  return `This trace holds ${held}, so it has no power or energy.`;
}

type Wanted = { net: boolean; perOperation: boolean; electrical: boolean };

/** Those that a refusal withholds come first, so that it can stand in their place. */
export function figuresFor(header: TraceHeader, { net, perOperation, electrical }: Wanted) {
  const told = measurandsOf(header);
  const power = (header: string, key: Figure["key"], unit: string): Figure => ({
    header,
    key,
    unit,
    needs: "power",
  });
  const current = electrical || whyNoEnergy(header) !== null;
  const figures: (Figure | false)[] = [
    power("Energy", "energy_j", "J"),
    net && power("Net energy", "net_energy_j", "J"),
    perOperation && power("Each operation", "operation_energy_j", "J"),
    perOperation && net && power("Net, each", "net_operation_energy_j", "J"),
    power("Mean power", "mean_power_w", "W"),
    net && power("Net power", "net_power_w", "W"),
    current && { header: "Charge", key: "charge_c", unit: "C", needs: "current" },
    current && { header: "Mean current", key: "mean_current_a", unit: "A", needs: "current" },
    electrical && { header: "Mean voltage", key: "mean_voltage_v", unit: "V", needs: "voltage" },
    electrical && { ...power("Min power", "min_power_w", "W"), sampled: true },
    { ...power("Peak power", "peak_power_w", "W"), sampled: true },
    current && {
      header: "Peak current",
      key: "peak_current_a",
      unit: "A",
      needs: "current",
      sampled: true,
    },
  ];
  return figures.filter((figure) => figure !== false).filter(({ needs }) => told.has(needs));
}

/** For a figure that is null although its range was not refused. With no rail, it is the board's. */
export function whyMissing(header: TraceHeader, rail: string | undefined, { needs }: Figure) {
  const rails = new Set(header.channels.map((channel) => channel.rail));
  const own = rail ?? header.total_rail ?? (rails.size === 1 ? [...rails][0] : undefined);
  if (own === undefined) {
    if (needs !== "power") return "by rail only";
    return whyNoEnergy(header) ? "a rail has no power" : "lacks readings";
  }
  const told = measurandsOf(header, own);
  if (told.has(needs)) return "lacks readings";
  return needs === "power" && told.has("current") ? "needs a voltage" : "not recorded";
}

/** Says so when figures stand on only part of their range. */
export function coverageNote({ covered_ns }: Figures, found: Measurement): string | null {
  const percent = Math.round((1000 * covered_ns) / found.duration_ns) / 10;
  // The measurement's warnings tell of any loss too small to show here.
  return found.refusal || covered_ns === 0 || percent >= 100 ? null : `${percent}% has readings`;
}

/** The whole board's figures in a few words, to stand on the chart. */
export function gistOf(found: Measurement): string {
  const { energy_j, mean_power_w, charge_c, mean_current_a } = found.total;
  const partial = coverageNote(found.total, found);
  const pair = (sum: string, mean: string) =>
    [sum, `mean ${mean}`, ...(partial ? [partial] : [])].join(" · ");
  if (energy_j !== null && mean_power_w !== null) {
    return pair(formatValue(energy_j, "J"), formatValue(mean_power_w, "W"));
  }
  if (charge_c !== null && mean_current_a !== null) {
    return pair(formatValue(charge_c, "C"), formatValue(mean_current_a, "A"));
  }
  return "no energy: see why below";
}
