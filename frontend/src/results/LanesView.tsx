// SPDX-License-Identifier: Apache-2.0
import type { LanesViewOutput, SpanOutput } from "../api/generated";
import { scaleOver } from "../charts/scales";
import { formatValue } from "../format/units";
import { DataTable } from "../ui/DataTable";
import { OriginTag, Reading } from "../ui/labels";
import { Panel } from "../ui/Panel";
import { seriesColor } from "../ui/palette";
import classes from "./views.module.css";

const TICKS = 6;

const percent = (share: number) => `${100 * share}%`;

export function LanesView({ view }: { view: LanesViewOutput }) {
  const { lanes, moments, unit } = view;
  const spans = lanes.flatMap(({ name, spans }) => spans.map((span) => ({ ...span, lane: name })));
  const times = [
    ...spans.flatMap(({ start, end }) => [start, end]),
    ...moments.map(({ at }) => at),
  ];
  const { share, ticks } = scaleOver(times, TICKS);
  const labelsOf = (waiting: boolean) => [
    ...new Set(spans.filter((span) => span.waiting === waiting).map(({ label }) => label)),
  ];
  const [working, waits] = [labelsOf(false), labelsOf(true)];
  const look = ({ label, waiting }: Pick<SpanOutput, "label" | "waiting">) => ({
    className: waiting ? classes.waiting : classes.working,
    color: waiting ? undefined : `var(--mantine-color-${seriesColor(working.indexOf(label))}-6)`,
  });

  return (
    <Panel title={view.title} note={view.note} actions={<OriginTag origin={view.origin} />}>
      <div className={classes.figure}>
        <div className={classes.lanes}>
          <div className={classes.rules} style={{ gridRow: `1 / span ${lanes.length + 2}` }}>
            {ticks.map(({ value, text }) => (
              <div key={value} className={classes.tick} style={{ left: percent(share(value)) }}>
                <span>{text}</span>
              </div>
            ))}
            {moments.map(({ at, label }, position) => (
              <div
                key={String(position)}
                className={classes.moment}
                data-leftwards={share(at) > 0.5 || undefined}
                style={{ left: percent(share(at)) }}
              >
                <span>
                  {label}, {formatValue(at, unit)}
                </span>
              </div>
            ))}
          </div>
          {lanes.map(({ name, spans }, row) => (
            <div key={String(row)} className={classes.lane} style={{ gridRow: row + 2 }}>
              <b>{name}</b>
              <div role="img" aria-label={`Intervals of ${name}`}>
                {spans.map((span, position) => {
                  const { start, end, label } = span;
                  const { className, color } = look(span);
                  const width = percent(share(end) - share(start));
                  return (
                    <i
                      key={String(position)}
                      className={className}
                      style={{ color, left: percent(share(start)), width }}
                      title={`${label}: ${formatValue(end - start, unit)} from ${formatValue(start, unit)}`}
                    />
                  );
                })}
              </div>
            </div>
          ))}
          <div className={classes.axisName} style={{ gridRow: lanes.length + 2 }}>
            {unit}
          </div>
        </div>
        <ul aria-label="Legend" className={classes.legend}>
          {[...working, ...waits].map((label, position) => {
            const { className, color } = look({ label, waiting: position >= working.length });
            return (
              <li key={String(position)}>
                <i className={className} style={{ color }} />
                {label}
              </li>
            );
          })}
        </ul>
      </div>
      <details className={classes.listing}>
        <summary>List the intervals</summary>
        <DataTable
          label={view.title}
          rows={spans}
          columns={[
            { header: "Lane", cell: ({ lane }) => lane, sortBy: ({ lane }) => lane },
            { header: "Interval", cell: ({ label }) => label },
            timeColumn("From", unit, ({ start }) => start),
            timeColumn("To", unit, ({ end }) => end),
            timeColumn("Length", unit, ({ start, end }) => end - start),
          ]}
        />
      </details>
    </Panel>
  );
}

function timeColumn(header: string, unit: string, timeOf: (span: SpanOutput) => number) {
  const cell = (span: SpanOutput) => <Reading value={timeOf(span)} unit={unit} />;
  return { header, numeric: true, sortBy: timeOf, cell };
}
