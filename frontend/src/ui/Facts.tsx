// SPDX-License-Identifier: Apache-2.0
import { Fragment, type ReactNode } from "react";
import { valueText } from "../format/values";
import { Empty } from "./Empty";
import classes from "./ui.module.css";

export function Facts({ facts }: { facts: [name: string, value: ReactNode][] }) {
  return (
    <dl className={classes.facts}>
      {facts.map(([name, value]) => (
        <Fragment key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </Fragment>
      ))}
    </dl>
  );
}

/** Names and values exactly as the lab holds them. */
export function RawFacts({ values, empty }: { values: Record<string, unknown>; empty: string }) {
  const entries = Object.entries(values);
  if (entries.length === 0) return <Empty>{empty}</Empty>;
  return (
    <Facts facts={entries.map(([name, value]) => [name, <RawValue key={name} value={value} />])} />
  );
}

function RawValue({ value }: { value: unknown }) {
  if (!Array.isArray(value) || value.length === 0) return <code>{valueText(value)}</code>;
  return (
    <ol className={classes.rawList}>
      {value.map((item, position) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: the list never changes
        <li key={position}>
          <pre>{valueText(item)}</pre>
        </li>
      ))}
    </ol>
  );
}
