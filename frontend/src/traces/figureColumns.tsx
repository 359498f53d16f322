// SPDX-License-Identifier: Apache-2.0
import type { Figures, Measurement, TraceHeader } from "../api/generated";
import { formatValue } from "../format/units";
import type { Column } from "../ui/DataTable";
import { Reading } from "../ui/labels";
import { type Figure, whyMissing } from "./figures";
import classes from "./traces.module.css";

/** One row's figures. With no rail, they are the whole board's. */
export type Row = { header: TraceHeader; figures: Figures; refusal: string | null; rail?: string };

export function Refusal({ children }: { children: string }) {
  return <span className={classes.refusal}>{children}</span>;
}

/** A refusal stands across the figures that it withholds. Any other missing one says why. */
export function figureColumns<T>(figures: Figure[], rowOf: (item: T) => Row): Column<T>[] {
  const refusalOf = (item: T) => {
    const { refusal } = rowOf(item);
    return refusal && <Refusal>{refusal}</Refusal>;
  };
  return figures.map((figure) => ({
    header: figure.header,
    numeric: true,
    instead: figure.sampled ? undefined : refusalOf,
    sortBy: (item) => rowOf(item).figures[figure.key] ?? undefined,
    cell(item) {
      const { header, figures, rail } = rowOf(item);
      const value = figures[figure.key] ?? null;
      if (value !== null) return <Reading value={value} unit={figure.unit} />;
      return <span className="muted">{whyMissing(header, rail, figure)}</span>;
    },
  }));
}

export function wholeBoard(header: TraceHeader, { total, refusal }: Measurement): Row {
  return { header, figures: total, refusal };
}

/** What must be read with the figures above it: the idle power that was taken off, and doubts. */
export function Caveats({ idle, warnings }: Partial<Pick<Measurement, "idle" | "warnings">>) {
  if (!idle && !warnings?.length) return null;
  const power = idle?.power_w == null ? "" : `, ${formatValue(idle.power_w, "W")} for the board`;
  return (
    <ul className={classes.caveats}>
      {idle && <li>{`Net figures leave out idle power: ${idle.description}${power}.`}</li>}
      {warnings?.map((warning) => (
        <li key={warning} className={classes.warning}>
          {warning}
        </li>
      ))}
    </ul>
  );
}
