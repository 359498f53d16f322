// SPDX-License-Identifier: Apache-2.0
import type { ReactNode } from "react";
import type { Origin, Quantity } from "../api/generated";
import { type State, TONES, type Tone } from "../api/states";
import { formatValue } from "../format/units";
import classes from "./ui.module.css";

export function Badge({ tone, children }: { tone: Tone; children: ReactNode }) {
  return (
    <span className={classes.badge} style={{ color: `var(--${tone})` }}>
      {children}
    </span>
  );
}

export function StateBadge({ state }: { state: State }) {
  return <Badge tone={TONES[state]}>{state}</Badge>;
}

export function Tag(props: { title?: string; children: ReactNode }) {
  return <span className={classes.tag} {...props} />;
}

const ORIGINS: Record<Origin, string> = {
  measured: "Read by an instrument, or by a clock on real hardware",
  emulated: "From real code on a virtual board",
  modelled: "Computed from a model, as all virtual power is",
  imported: "Read from a file that was made elsewhere",
};

export function OriginTag({ origin }: { origin: Origin }) {
  return <Tag title={ORIGINS[origin]}>{origin}</Tag>;
}

/** A number and its unit, with every digit on hover. Whatever holds it must state the origin. */
export function Reading({ value, unit }: { value: number | null; unit: string }) {
  if (value === null) return <span className="muted">no reading</span>;
  return (
    <span className={classes.number} title={`${value} ${unit}`}>
      {formatValue(value, unit)}
    </span>
  );
}

export function QuantityText({ quantity }: { quantity: Quantity }) {
  return (
    <span className={classes.number}>
      <Reading value={quantity.value} unit={quantity.unit} /> <OriginTag origin={quantity.origin} />
    </span>
  );
}
