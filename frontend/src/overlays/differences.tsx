// SPDX-License-Identifier: Apache-2.0
import { Link } from "@tanstack/react-router";
import type { Difference } from "../api/generated";
import { formatNumber, formatValue } from "../format/units";
import { useLineShade } from "../timeline/colors";
import { figureColumns, Refusal, wholeBoard } from "../traces/figureColumns";
import { type Figure, figuresFor } from "../traces/figures";
import { settingsOf, titleOf } from "../traces/names";
import type { Column } from "../ui/DataTable";
import { OriginTag } from "../ui/labels";
import { seriesColor } from "../ui/palette";
import classes from "./overlays.module.css";
import type { Member } from "./queries";

/** One trace's part in a comparison. The one at position 0 is the baseline. */
export type Compared = Difference & { member: Member; position: number };

export function comparedOf(members: Member[], differences: Difference[]): Compared[] {
  return differences.map((difference, position) => ({
    ...difference,
    member: members[position] as Member,
    position,
  }));
}

export function TraceName({ member: { trace }, position }: Compared) {
  return (
    <span className={classes.name}>
      <i style={{ background: useLineShade()(seriesColor(position)) }} />
      <span className="muted">{trace.id}</span>
      <Link to="/traces/$id" params={{ id: trace.id }}>
        {titleOf(trace)}
      </Link>
      {trace.origin && <OriginTag origin={trace.origin} />}
      <span className="muted">{settingsOf(trace)}</span>
    </span>
  );
}

function signed(value: number, text: string): string {
  return value === 0 ? text : `${value < 0 ? "−" : "+"}${text}`;
}

/** A trace that is itself refused has said why already, in its figures' place. */
function whyNoDifference({ refusal, measurement }: Compared) {
  if (!refusal) return null;
  return <Refusal>{measurement.refusal ? "No energy to compare." : refusal}</Refusal>;
}

/** Each trace's figures for the whole board, and then how far its energy is from the baseline's. */
export function differenceColumns<T extends Compared>(members: Member[], perOperation: boolean) {
  const wanted = { net: false, perOperation, electrical: false };
  const offered = members.flatMap(({ info }) => figuresFor(info.header, wanted));
  const figures = [...new Map(offered.map((figure) => [figure.key, figure])).values()].sort(
    (a: Figure, b: Figure) => Number(!!a.sampled) - Number(!!b.sampled),
  );
  const columns: Column<T>[] = [
    ...figureColumns(figures, (row: T) => wholeBoard(row.member.info.header, row.measurement)),
    {
      header: "Energy difference",
      numeric: true,
      instead: whyNoDifference,
      cell: ({ energy_j: joules }) =>
        joules === null ? (
          <span className="muted">the baseline</span>
        ) : (
          <b title={`${joules} J`}>{signed(joules, formatValue(Math.abs(joules), "J"))}</b>
        ),
    },
    {
      header: "Relative",
      numeric: true,
      instead: whyNoDifference,
      cell: ({ percent, position }) =>
        percent === null
          ? position > 0 && <span className="muted">the baseline used none</span>
          : signed(percent, `${formatNumber(Math.abs(percent))}%`),
    },
  ];
  // The baseline stays first.
  return columns.map((column) => ({ ...column, sortBy: undefined }));
}

export function warningsOf(rows: Compared[]): string[] {
  const texts = rows.flatMap(({ trace_id, measurement }) =>
    measurement.warnings.map((warning) => `Trace ${trace_id}: ${warning}`),
  );
  return [...new Set(texts)];
}
