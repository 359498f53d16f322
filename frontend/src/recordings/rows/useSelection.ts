// SPDX-License-Identifier: Apache-2.0
import { useWindowEvent } from "@mantine/hooks";
import { useEffect, useEffectEvent, useRef, useState } from "react";
import { isBusy } from "../../timeline/useGestures";
import { nudged, revealed, rowAfterKey } from "./scrolling";
import { type Rows, standingOf } from "./useRows";

export type Selection<T> = {
  /** Its row is brought into view when this changes, unless the address says where to scroll. */
  name: string | number | undefined;
  /** Null if nothing is selected, and undefined while its row is not known. */
  row: number | null | undefined;
  /** A key's step is one of many, and should leave no history. */
  choose: (item: T, row: number, byKey: boolean) => void;
};

/** The selected row, which keys and clicks move. */
export function useSelection<T>(rows: Rows<T>, selection: Selection<T>) {
  const { slice, scroll } = rows;
  const { extent, top, current } = standingOf(rows);
  useRevealing(rows, selection);

  // A key may go to a row that has yet to be fetched.
  const [heading, setHeading] = useState<number>();
  const reached =
    heading !== undefined && current ? slice?.rows[heading - slice.offset] : undefined;
  const arrive = useEffectEvent((item: T, row: number) => {
    setHeading(undefined);
    selection.choose(item, row, true);
  });
  useEffect(() => {
    if (reached !== undefined && heading !== undefined) arrive(reached, heading);
  }, [reached, heading]);
  const selected = heading ?? selection.row;

  function onKeyDown(event: KeyboardEvent) {
    if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    const row = rowAfterKey(event.key, selected ?? null, top, extent);
    if (row === undefined) return;
    event.preventDefault();
    if (!current) return;
    scroll((now) => nudged(now, row, extent), false);
    setHeading(row);
  }
  // Letters reach the list from anywhere, and the other keys while nothing else has the focus.
  useWindowEvent("keydown", (event) => {
    const focused = document.activeElement;
    if (event.key.length === 1 ? !isBusy(focused) : focused === document.body) onKeyDown(event);
  });

  function pick(item: T, row: number) {
    setHeading(undefined);
    // A scroll that has yet to rest is overtaken.
    scroll((now) => now, false);
    selection.choose(item, row, false);
  }
  return { selected, onKeyDown, pick };
}

/** Brings each new selection into view, once. A list with none starts at its top. */
function useRevealing<T>(rows: Rows<T>, { name, row }: Selection<T>) {
  const { list, kept, scroll } = rows;
  const { extent, top, current } = standingOf(rows);
  const occasion = kept === undefined ? `${name} ${list}` : null;
  const served = useRef<string>(null);
  useEffect(() => {
    if (occasion !== null && occasion !== served.current) {
      if (row === undefined || (row !== null && !current)) return;
      scroll((now) => (row === null ? 0 : revealed(now, row, extent)), false);
    } else if (current && rows.top > top) {
      scroll(() => top, false);
    }
    served.current = occasion;
  });
}
