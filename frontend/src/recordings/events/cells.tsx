// SPDX-License-Identifier: Apache-2.0
import type { ReactNode } from "react";
import { formatTime } from "../../timeline/ticks";
import type { Event, Kind } from "../types";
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

type TextProps = { text: string; colSpan?: number; children?: ReactNode };

/** A cell that may be cut short, and then has all of its text on hover. */
export function TextCell({ text, colSpan, children }: TextProps) {
  return (
    <td title={text} colSpan={colSpan}>
      {children}
      {text}
    </td>
  );
}

export const KIND_WIDTH = "10ch";

/** As wide as the values at hand, which are seldom of 64 bits. */
export function valueWidth(events: (Event | null)[] = []): string {
  return `${Math.max(10, ...events.map((event) => event?.value?.length ?? 0)) + 1}ch`;
}

export function indexWidth(events: number): string {
  return `${Math.max(5, String(events).length)}ch`;
}
