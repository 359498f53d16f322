// SPDX-License-Identifier: Apache-2.0
import { useMemo } from "react";
import type { TraceInfo } from "../api/generated";
import { formatNs } from "../format/units";
import { stackPhases, worthDrawing } from "./marks";
import { formatTime } from "./ticks";
import classes from "./traces.module.css";
import { fractionAt, type Range, spanOf } from "./viewport";

const ROW_PX = 22;

/** CSS that places a range within the view, cut off at the view's edges. */
export function placing(view: Range, { start, end }: Range) {
  const percent = (time: number) => 100 * Math.max(0, Math.min(1, fractionAt(view, time)));
  return { left: `${percent(start)}%`, width: `${percent(end) - percent(start)}%` };
}

type Props = { info: TraceInfo; view: Range; pixels: number; onZoom: (range: Range) => void };

/** Phases as bars, nested ones beneath, and then a row of markers. */
export function MarkLane({ info, view, pixels, onZoom }: Props) {
  const phases = useMemo(() => stackPhases(info.phases, info.end_ns ?? 0), [info]);
  const phaseRows = phases.reduce((rows, { row }) => Math.max(rows, row + 1), 1);
  const instants = info.markers
    .filter(({ kind }) => kind === "instant")
    .map(({ name, time_ns }) => ({
      name,
      range: { start: time_ns, end: time_ns },
      row: phaseRows,
    }));
  const rows = phaseRows + (instants.length > 0 ? 1 : 0);
  return (
    <div className={classes.marks} style={{ height: rows * ROW_PX }}>
      <span className={classes.gutterLabel}>Phases</span>
      {worthDrawing(phases, view, pixels).map(({ phase, range, row }) => (
        <button
          key={`${row} ${range.start}`}
          type="button"
          // The table of phases does the same for the keyboard.
          tabIndex={-1}
          className={classes.phase}
          title={`${phase.name}: ${phase.end_ns === null ? "not ended" : formatNs(spanOf(range))}`}
          style={{ ...placing(view, range), top: row * ROW_PX }}
          onClick={() => onZoom(range)}
        >
          <span>{phase.name}</span>
        </button>
      ))}
      {worthDrawing(instants, view, pixels).map(({ name, range, row }, index, drawn) => (
        <span
          key={range.start}
          className={classes.instant}
          title={`${name} at ${formatTime(range.start, 1)}`}
          style={{
            ...placing(view, { ...range, end: drawn[index + 1]?.range.start ?? view.end }),
            top: row * ROW_PX,
          }}
        >
          {name}
        </span>
      ))}
    </div>
  );
}
