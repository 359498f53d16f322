// SPDX-License-Identifier: Apache-2.0
import { useMemo } from "react";
import type { TraceInfo } from "../api/generated";
import { formatCount, formatNs } from "../format/units";
import { seriesColor } from "../ui/palette";
import classes from "./head.module.css";
import { crowdsOf, placing, stackPhases } from "./marks";
import type { Navigator } from "./navigator";
import { spellSeconds } from "./ticks";
import { type Range, spanOf } from "./viewport";

const ROW_PX = 22;
const NARROWEST_LABEL_PX = 24;
const MOST_TAB_STOPS = 12;

type Props = { info: TraceInfo; zero: number; view: Range; pixels: number; navigator: Navigator };

/** Phases as bars, nested ones beneath, and then a row of markers. */
export function MarkLane({ info, zero, view, pixels, navigator }: Props) {
  const { phases, instants, phaseRows, colors } = useMemo(() => marksOf(info, zero), [info, zero]);
  const hasRoom = (range: Range) => (spanOf(range) / spanOf(view)) * pixels >= NARROWEST_LABEL_PX;
  return (
    <>
      {phases.length > 0 && (
        <div className={classes.marks} style={{ height: phaseRows * ROW_PX }}>
          <span className={classes.gutterLabel}>Phases</span>
          {crowdsOf(phases, view, pixels).map(({ first, count, range, row }) => {
            const { name, end_ns } = first.phase;
            const label = count > 1 ? formatCount(count, "phase") : name;
            const color = count > 1 ? "gray" : colors.get(name);
            return (
              <button
                key={first.index}
                type="button"
                // Of many, the keyboard picks one in the table of phases.
                tabIndex={phases.length > MOST_TAB_STOPS ? -1 : 0}
                className={classes.phase}
                data-crowd={count > 1 || undefined}
                title={`${label}: ${end_ns === null ? "not ended" : formatNs(spanOf(range))}`}
                style={
                  {
                    ...placing(view, range),
                    top: row * ROW_PX,
                    "--hue": `var(--mantine-color-${color}-6)`,
                  } as object
                }
                onClick={() => (count > 1 ? navigator.zoomTo(range) : navigator.select(range))}
                onDoubleClick={() => count === 1 && navigator.visit(range)}
              >
                {hasRoom(range) && label}
              </button>
            );
          })}
        </div>
      )}
      {instants.length > 0 && (
        <div className={classes.marks} style={{ height: ROW_PX }}>
          <span className={classes.gutterLabel}>Markers</span>
          {crowdsOf(instants, view, pixels).map(({ first, count, range }, index, drawn) => {
            const room = { start: range.start, end: drawn[index + 1]?.range.start ?? view.end };
            const label = count > 1 ? formatCount(count, "marker") : first.name;
            return (
              <span
                key={range.start}
                className={classes.instant}
                title={`${label} at ${spellSeconds(range.start)} s`}
                style={placing(view, room)}
              >
                {hasRoom(room) && label}
              </span>
            );
          })}
        </div>
      )}
    </>
  );
}

function marksOf(info: TraceInfo, zero: number) {
  const phases = stackPhases(info.phases, info.end_ns ?? 0, zero).map((placed, index) => ({
    ...placed,
    index,
  }));
  const names = [...new Set(info.phases.map(({ name }) => name))];
  return {
    phases,
    phaseRows: phases.reduce((rows, { row }) => Math.max(rows, row + 1), 0),
    colors: new Map(names.map((name, index) => [name, seriesColor(index)])),
    instants: info.markers
      .filter(({ kind }) => kind === "instant")
      .map(({ name, time_ns }) => ({
        name,
        range: { start: time_ns - zero, end: time_ns - zero },
        row: 0,
      })),
  };
}
