// SPDX-License-Identifier: Apache-2.0
import { VisuallyHidden } from "@mantine/core";
import type { GridViewOutput } from "../api/generated";
import { OriginTag } from "../ui/labels";
import { Panel } from "../ui/Panel";
import { shadingOf } from "./shading";
import classes from "./views.module.css";

const shade = (share: number) => ({
  background: `color-mix(in oklab, var(--deep) ${(100 * share).toFixed(1)}%, var(--pale))`,
});

/** A real table, so that every value can be read without its shade. */
export function GridView({ view }: { view: GridViewOutput }) {
  const { least, most, share, text } = shadingOf(view);
  const all = view.cells.flat();
  return (
    <Panel title={view.title} note={view.note} actions={<OriginTag origin={view.origin} />}>
      <div className={classes.figure}>
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
        <div className={classes.scroller} tabIndex={0}>
          <table aria-label={view.title} className={classes.grid}>
            <thead>
              <tr>
                <td />
                <th colSpan={view.columns.length}>{view.column_label}</th>
              </tr>
              <tr>
                <th scope="col">{view.row_label}</th>
                {view.columns.map((name, column) => (
                  <th key={String(column)} scope="col">
                    {name}
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {view.cells.map((cells, row) => (
                <tr key={String(row)}>
                  <th scope="row">{view.rows[row]}</th>
                  {cells.map((cell, column) => (
                    <td
                      key={String(column)}
                      className={cell ? classes.filled : classes.vacant}
                      data-marked={cell?.marked || undefined}
                      style={cell ? shade(share(cell.value)) : undefined}
                      title={cell ? String(cell.value) : undefined}
                    >
                      {cell ? (
                        text(cell.value)
                      ) : (
                        <VisuallyHidden>{view.empty_label}</VisuallyHidden>
                      )}
                      {cell?.marked && <VisuallyHidden>, {view.mark_label}</VisuallyHidden>}
                    </td>
                  ))}
                </tr>
              ))}
            </tbody>
          </table>
        </div>
        <ul aria-label="Legend" className={classes.legend}>
          <li>
            {view.quantity}: {text(least)}
            <i className={classes.ramp} />
            {text(most)}
          </li>
          {all.some((cell) => cell?.marked) && (
            <li>
              <i className={classes.filled} data-marked />
              {view.mark_label}
            </li>
          )}
          {all.includes(null) && (
            <li>
              <i className={classes.vacant} />
              {view.empty_label}
            </li>
          )}
        </ul>
      </div>
    </Panel>
  );
}
