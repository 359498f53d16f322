// SPDX-License-Identifier: Apache-2.0
import { Box } from "@mantine/core";
import {
  type KeyboardEvent,
  type ReactNode,
  type RefObject,
  useEffect,
  useEffectEvent,
  useId,
  useRef,
  useState,
} from "react";
import { Loading } from "../../ui/Loaded";
import { ErrorNotice } from "../../ui/Notice";
import classes from "./rows.module.css";
import { Scrollbar } from "./Scrollbar";
import { confined, drawnTop, nudged, ROW_PX, revealed, rowAfterKey, wheelRows } from "./scrolling";
import type { Rows } from "./useRows";

/** Columns without a width share what is left. */
export type Heading = { title: string; width?: string; className?: string };

export type Selection<T> = {
  /** Its row is brought into view when this changes, unless the address says where to scroll. */
  name: string | number | undefined;
  /** Null if nothing is selected, and undefined while its row is not known. */
  row: number | null | undefined;
  /** A key's step is one of many, and should leave no history. */
  choose: (item: T, row: number, byKey: boolean) => void;
};

type Props<T> = {
  label: string;
  rows: Rows<T>;
  headings: Heading[];
  cells: (item: T) => ReactNode;
  /** Says what kind of row it is, for its looks. */
  classOf?: (item: T) => string | undefined;
  selection: Selection<T>;
  marks?: number[];
  empty?: ReactNode;
  /** For giving it the focus. */
  grid?: RefObject<HTMLTableElement | null>;
};

/** A table of any length, which fills the height that it is given. */
export function RowList<T>(props: Props<T>) {
  const { label, rows, headings, cells, classOf, selection, marks = [], empty, grid } = props;
  const { slice, fitting, stale, scroll } = rows;
  const id = useId();
  const extent = { total: slice?.total ?? 0, fitting };
  const top = confined(rows.top, extent);
  const current = !!slice && !stale && fitting > 0;
  const scrollBy = (by: number) =>
    scroll((now) => confined(confined(now, extent) + by, extent), true);
  useRevealing(rows, selection, current);

  // A key may go to a row that has yet to be fetched.
  const [heading, setHeading] = useState<number>();
  const reached = heading !== undefined && current ? slice.rows[heading - slice.offset] : undefined;
  const arrive = useEffectEvent((item: T, row: number) => {
    setHeading(undefined);
    selection.choose(item, row, true);
  });
  useEffect(() => {
    if (reached !== undefined && heading !== undefined) arrive(reached, heading);
  }, [reached, heading]);
  const selected = heading ?? selection.row;

  function onKeyDown(event: KeyboardEvent) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const row = rowAfterKey(event.key, selected ?? null, top, extent);
    if (row === undefined) return;
    event.preventDefault();
    if (!current) return;
    scroll((now) => nudged(now, row, extent), false);
    setHeading(row);
  }

  const body = useRef<HTMLDivElement>(null);
  const onWheel = useEffectEvent((event: WheelEvent) => {
    const by = wheelRows(event, fitting);
    // At either end, the wheel goes on to scroll the page.
    if (event.ctrlKey || event.shiftKey || confined(top + by, extent) === top) return;
    event.preventDefault();
    scrollBy(by);
  });
  useEffect(() => {
    const stopper = new AbortController();
    const { signal } = stopper;
    body.current?.addEventListener("wheel", (event) => onWheel(event), { passive: false, signal });
    return () => stopper.abort();
  }, []);
  const touchedY = useRef(0);

  const drawn = slice ? drawnTop(top, fitting, slice) : 0;
  const first = Math.floor(drawn);
  const inView =
    slice?.rows.slice(first - slice.offset, Math.ceil(drawn + fitting) - slice.offset) ?? [];
  const selectedInView = selected != null && selected >= first && selected < first + inView.length;
  return (
    <div ref={rows.ref} className={classes.list} style={{ "--row": `${ROW_PX}px` } as object}>
      <div
        ref={body}
        className={classes.body}
        onPointerDown={({ clientY }) => {
          touchedY.current = clientY;
        }}
        onPointerMove={({ pointerType, clientY }) => {
          if (pointerType === "touch") scrollBy((touchedY.current - clientY) / ROW_PX);
          touchedY.current = clientY;
        }}
      >
        <table
          ref={grid}
          id={id}
          // biome-ignore lint/a11y/noNoninteractiveElementToInteractiveRole: its rows are chosen with keys
          role="grid"
          aria-label={label}
          aria-rowcount={extent.total + 1}
          aria-busy={stale || Math.abs(drawn - top) >= 1}
          aria-activedescendant={selectedInView ? `${id}-${selected}` : undefined}
          tabIndex={0}
          onKeyDown={onKeyDown}
        >
          <thead>
            <tr aria-rowindex={1}>
              {headings.map(({ title, width, className }, column) => (
                // biome-ignore lint/suspicious/noArrayIndexKey: titles may repeat
                <th key={column} scope="col" className={className} style={{ width }}>
                  {title}
                </th>
              ))}
            </tr>
          </thead>
          <tbody style={{ translate: `0 ${Math.round((first - drawn) * ROW_PX)}px` }}>
            {inView.map((item, line) => {
              const row = first + line;
              return (
                <tr
                  key={row}
                  id={`${id}-${row}`}
                  aria-rowindex={row + 2}
                  aria-selected={row === selected}
                  className={classOf?.(item)}
                  onClick={(event) => {
                    if ((event.target as Element).closest("a, button")) return;
                    setHeading(undefined);
                    scroll((now) => now, false);
                    selection.choose(item, row, false);
                  }}
                >
                  {cells(item)}
                </tr>
              );
            })}
          </tbody>
        </table>
        {rows.error ? (
          <Box p={14}>
            <ErrorNotice error={rows.error} onRetry={rows.retry} />
          </Box>
        ) : (
          (!slice && <Loading />) || (extent.total === 0 && empty)
        )}
      </div>
      <Scrollbar
        {...{ top, extent, marks, selected }}
        controls={id}
        onScroll={(to) => scroll(() => to, true)}
      />
    </div>
  );
}

/** Brings each new selection into view, once. A list with none starts at its top. */
function useRevealing<T>(rows: Rows<T>, { name, row }: Selection<T>, current: boolean) {
  const { list, kept, slice, fitting, top, scroll } = rows;
  const extent = { total: slice?.total ?? 0, fitting };
  const occasion = kept === undefined ? `${name} ${list}` : null;
  const served = useRef<string>(null);
  useEffect(() => {
    if (occasion !== null && occasion !== served.current) {
      if (row === undefined || (row !== null && !current)) return;
      scroll((now) => (row === null ? 0 : revealed(now, row, extent)), false);
    } else if (current && top > confined(top, extent)) {
      scroll((now) => confined(now, extent), false);
    }
    served.current = occasion;
  });
}
