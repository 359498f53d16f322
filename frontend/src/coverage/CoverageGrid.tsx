// SPDX-License-Identifier: Apache-2.0
import type {
  CampaignDetail,
  CoverageAxis,
  CoverageCell,
  CoverageGroup,
  CoveredPart,
} from "../api/generated";
import { Warnings } from "../ui/Notice";
import classes from "./coverage.module.css";
import { type Place, placeText, Status, TemplateName } from "./Status";

type Props = { group: CoverageGroup; campaign: CampaignDetail };

/** Every combination, with the last axis changing fastest. */
function placesOf(axes: CoverageAxis[]): Place[] {
  return axes.reduce<Place[]>(
    (places, { parameter, values }) =>
      places.flatMap((place) => values.map((value) => [...place, { parameter, ...value }])),
    [[]],
  );
}

export function CoverageGrid({ group, campaign }: Props) {
  const { key, value, axes, cells, resets, devices, notes } = group;
  const title = key ? `${key} ${value}` : "No medium or device";
  const across = axes.length > 1 ? 1 : 0;
  const [columns, rows] = [placesOf(axes.slice(0, across)), placesOf(axes.slice(across))];
  return (
    <div className={classes.group}>
      <div className={classes.title}>
        <h3>{title}</h3>
        {key !== "device" && <span className="muted">{devices.join(", ")}</span>}
        {resets.map((reset) => (
          <span key={reset.name} className="muted">
            reset by <TemplateName template={reset} />
          </span>
        ))}
      </div>
      <Warnings warnings={notes} />
      {cells.length > 0 && (
        <div className={classes.scroller}>
          <table className={classes.grid} aria-label={`Coverage of ${title}`}>
            <thead>
              <tr>
                <th scope="col">
                  {rows[0]?.map(({ parameter }) => parameter).join(", ") || "Requests"}
                </th>
                {columns.map((column) => (
                  <th key={placeText(column)} scope="col">
                    {placeText(column) || "Coverage"}
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {rows.map((row, down) => (
                <tr key={placeText(row)}>
                  <th scope="row">{row.map(({ text }) => text).join("; ") || "All"}</th>
                  {columns.map((column, along) => (
                    <GridCell
                      key={placeText(column)}
                      cell={cells[along * rows.length + down]}
                      place={[...column, ...row]}
                      campaign={campaign}
                    />
                  ))}
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      )}
    </div>
  );
}

type CellProps = { cell: CoverageCell | undefined; place: Place; campaign: CampaignDetail };

function GridCell({ cell, place, campaign }: CellProps) {
  return (
    <td data-state={cell?.state}>
      {cell && cell.state !== "covered" && <Status status={cell} {...{ place, campaign }} />}
      {cell?.parts.map((part) => (
        <Part key={part.templates[0]?.name} part={part} />
      ))}
    </td>
  );
}

function Part({ part: { templates, reaches, conditions } }: { part: CoveredPart }) {
  return (
    <div>
      <div className={classes.status}>
        <strong>Covered</strong>
        {templates.map((template) => (
          <TemplateName key={template.name} template={template} />
        ))}
      </div>
      {reaches.map(({ parameter, ranges, share }) => (
        <div key={parameter}>
          {parameter} {ranges.map(({ text }) => text).join(" or ")}{" "}
          {share && (
            <span className={classes.share}>
              ({conditions.length > 0 && "at most "}
              {share})
            </span>
          )}
        </div>
      ))}
      {conditions.map((condition) => (
        <div key={condition}>
          only if <code>{condition}</code>
        </div>
      ))}
    </div>
  );
}
