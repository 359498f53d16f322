// SPDX-License-Identifier: Apache-2.0
import type { KeyboardEvent } from "react";
import { formatNs } from "../format/units";
import { placing } from "./marks";
import type { Navigator } from "./navigator";
import { spellSeconds } from "./ticks";
import classes from "./timeline.module.css";
import { fractionAt, type Range, spanOf, withEdge } from "./viewport";

const NUDGES: Record<string, number> = { ArrowLeft: -0.01, ArrowRight: 0.01 };

type Props = { selection: Range; view: Range; navigator: Navigator; note: string | undefined };

/** The selected range, with an edge to drag or nudge at either end. */
export function Selection({ selection, view, navigator, note }: Props) {
  if (selection.end < view.start || selection.start > view.end) return null;
  const { extent } = navigator.limits;

  function nudge(edge: keyof Range, event: KeyboardEvent) {
    const share = NUDGES[event.key];
    if (!share) return;
    event.preventDefault();
    const step = Math.sign(share) * Math.ceil(Math.abs(share) * spanOf(view));
    const moved = withEdge(selection, edge, selection[edge] + step);
    if (moved) navigator.select(moved);
  }

  return (
    <>
      <div className={classes.selection} style={placing(view, selection)} />
      <div className={classes.label}>
        Selection: {formatNs(spanOf(selection))}
        {note && ` · ${note}`}
      </div>
      {(["start", "end"] as const)
        .filter((edge) => selection[edge] >= view.start && selection[edge] <= view.end)
        .map((edge) => (
          <div
            key={edge}
            role="slider"
            tabIndex={0}
            aria-label={`The selection's ${edge}`}
            aria-valuemin={extent.start}
            aria-valuemax={extent.end}
            aria-valuenow={selection[edge]}
            aria-valuetext={`${spellSeconds(selection[edge])} seconds`}
            data-edge={edge}
            className={classes.edge}
            style={{ left: `${100 * fractionAt(view, selection[edge])}%` }}
            onKeyDown={(event) => nudge(edge, event)}
          />
        ))}
    </>
  );
}
