// SPDX-License-Identifier: Apache-2.0
import { Box } from "@mantine/core";
import { type ReactNode, type RefObject, useId, useState } from "react";
import { Loading } from "../../ui/Loaded";
import { ErrorNotice } from "../../ui/Notice";
import classes from "./rows.module.css";
import { Scrollbar } from "./Scrollbar";
import { drawnTop, ROW_PX } from "./scrolling";
import { type Rows, standingOf } from "./useRows";
import { type Selection, useSelection } from "./useSelection";
import { useWheelAndTouch } from "./useWheelAndTouch";

/** Columns without a width share what is left. */
export type Heading = { title: string; width?: string; className?: string };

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
  const { extent, top, current } = standingOf(rows);
  const id = useId();
  const { selected, onKeyDown, pick } = useSelection(rows, selection);
  const scrolling = useWheelAndTouch(rows);

  const drawn = slice ? drawnTop(top, fitting, slice) : 0;
  const first = Math.floor(drawn);
  const inView =
    slice?.rows.slice(first - slice.offset, Math.ceil(drawn + fitting) - slice.offset) ?? [];
  const selectedInView = selected != null && selected >= first && selected < first + inView.length;
  // A link to one row must not show the first ones on its way there.
  const [opened, setOpened] = useState(false);
  if (!opened && current && (selectedInView || selected === null || rows.kept !== undefined))
    setOpened(true);
  return (
    <div ref={rows.ref} className={classes.list} style={{ "--row": `${ROW_PX}px` } as object}>
      <div className={classes.body} {...scrolling}>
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
          onKeyDown={(event) => onKeyDown(event.nativeEvent)}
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
            {opened &&
              inView.map((item, line) => {
                const row = first + line;
                return (
                  <tr
                    key={row}
                    id={`${id}-${row}`}
                    aria-rowindex={row + 2}
                    aria-selected={row === selected}
                    className={classOf?.(item)}
                    onClick={({ target }) =>
                      (target as Element).closest("a, button") || pick(item, row)
                    }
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
        ) : slice?.total === 0 ? (
          empty
        ) : (
          !(opened && slice) && <Loading />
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
