// SPDX-License-Identifier: Apache-2.0
import type { ReactNode } from "react";
import { formatTime } from "../../timeline/ticks";
import type { Kind } from "../types";
import classes from "./events.module.css";

/** Seconds to the microsecond, without the unit. */
export function secondsText(timeNs: number): string {
  return formatTime(timeNs, 1000).replace(/\s|s/g, "");
}

export function KindCell({ kind }: { kind: Kind }) {
  return (
    <td data-kind={kind} className={classes.kind}>
      {kind}
    </td>
  );
}

/** A cell that may be cut short, and then has all of its text on hover. */
export function TextCell({ text, children }: { text: string; children?: ReactNode }) {
  return (
    <td title={text}>
      {children}
      {text}
    </td>
  );
}

export const KIND_WIDTH = "10ch";
export const VALUE_WIDTH = "12ch";

export function indexWidth(events: number): string {
  return `${Math.max(5, String(events).length)}ch`;
}
