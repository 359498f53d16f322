// SPDX-License-Identifier: Apache-2.0
import { VisuallyHidden } from "@mantine/core";
import type { ReactNode } from "react";
import type { Dataset, Quantity, RunRecord } from "../api/generated";
import { formatNumber, formatValue } from "../format/units";
import { ExclusionNotice } from "../runs/exclusion";
import { RunLink } from "../runs/RunLink";
import { QuantityText } from "../ui/labels";
import { Panel } from "../ui/Panel";
import classes from "./comparison.module.css";
import { changeOf, type Line, metricLines, sectionsOf } from "./differences";

type Props = { a: RunRecord; b: RunRecord; data: Dataset; foreign: boolean; all: boolean };

export function SideBySide({ a, b, data, foreign, all }: Props) {
  const shared = { ids: [a.id, b.id], foreign, all };
  return (
    <>
      {data.exclusions.map((exclusion) => (
        <ExclusionNotice key={exclusion.run} exclusion={exclusion} />
      ))}
      {Object.entries(sectionsOf(a, b, data)).map(([title, lines]) => (
        <Section
          key={title}
          {...shared}
          title={title}
          lines={lines}
          show={(text) => <code>{text}</code>}
        />
      ))}
      <Section
        {...shared}
        title="Metrics"
        lines={metricLines(a, b)}
        show={(quantity) => <QuantityText quantity={quantity} />}
        change={({ a, b }) => <Change a={a} b={b} />}
      />
    </>
  );
}

type SectionProps<T> = Pick<Props, "foreign" | "all"> & {
  title: string;
  ids: number[];
  lines: Line<T>[];
  show: (value: NonNullable<T>) => ReactNode;
  change?: (line: Line<T>) => ReactNode;
};

function Section<T>({ title, ids, foreign, all, lines, show, change }: SectionProps<T>) {
  const differing = lines.filter(({ same }) => !same);
  const shown = all ? lines : differing;
  const note =
    differing.length > 0 ? `Different in ${differing.length} of ${lines.length}` : "The same";
  const side = (value: T | undefined) =>
    value === undefined || value === null ? <span className="muted">none</span> : show(value);
  return (
    <Panel title={title} note={lines.length > 0 ? note : "None recorded"}>
      {shown.length > 0 && (
        <table aria-label={title} className={classes.sides}>
          <thead>
            <tr>
              <th scope="col">Name</th>
              {ids.map((id) => (
                <th key={id} scope="col">
                  <RunLink id={id} foreign={foreign} />
                </th>
              ))}
              {change && <th scope="col">Change</th>}
            </tr>
          </thead>
          <tbody>
            {shown.map((line) => (
              <tr key={line.name} data-differs={(all && !line.same) || undefined}>
                <th scope="row">
                  {line.name}
                  {all && !line.same && <VisuallyHidden> differs</VisuallyHidden>}
                </th>
                <td>{side(line.a)}</td>
                <td>{side(line.b)}</td>
                {change && <td>{change(line)}</td>}
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </Panel>
  );
}

const signed = (text: string, value: number) => (value > 0 ? `+${text}` : text);

function Change({ a, b }: { a?: Quantity; b?: Quantity }) {
  const change = changeOf(a, b);
  if (typeof change === "string") return <span className="muted">{change}</span>;
  const { by, share } = change;
  return (
    <>
      {signed(formatValue(by, a?.unit ?? ""), by)}{" "}
      {share !== null && (
        <span className="muted">({signed(formatNumber(100 * share), share)}%)</span>
      )}
    </>
  );
}
