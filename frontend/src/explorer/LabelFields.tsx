// SPDX-License-Identifier: Apache-2.0
import type { Answer } from "../api/generated";
import { SettledText } from "../forms/settled";
import { without } from "./exhibit";
import classes from "./explorer.module.css";
import type { Editing } from "./options";

const MAX_VALUES = 40;

/** The names that the answer prints, under the keys by which an exhibit renames them. */
function keysOf({ exhibit, pivot }: Answer): string[] {
  const ofHeadings = [pivot.rows, pivot.columns].flatMap(({ factors, values }) =>
    factors.flatMap((factor, level) => {
      if (factor === "metric") return [];
      const distinct = [...new Set(values.map((path) => path[level]))];
      return [factor, ...distinct.slice(0, MAX_VALUES).map((value) => `${factor}=${value}`)];
    }),
  );
  return [...exhibit.metrics, ...ofHeadings];
}

export function LabelFields({
  exhibit,
  answer,
  onChange,
}: Editing & { answer: Answer | undefined }) {
  const labels = new Map(Object.entries(exhibit.labels));
  const keys = new Set([...(answer ? keysOf(answer) : []), ...labels.keys()]);
  const rename = (key: string, label: string) =>
    onChange({
      ...exhibit,
      labels: label ? { ...exhibit.labels, [key]: label } : without(exhibit.labels, key),
    });
  return (
    <div className={classes.labels}>
      {[...keys].map((key) => (
        <SettledText
          key={key}
          label={key}
          placeholder={key.slice(key.indexOf("=") + 1)}
          value={labels.get(key) ?? ""}
          onSettle={(label) => rename(key, label)}
        />
      ))}
    </div>
  );
}
