// SPDX-License-Identifier: Apache-2.0
import { Menu } from "@mantine/core";
import { ArrowLeftRight } from "lucide-react";
import type { Kind } from "../exhibits/words";
import { IconButton } from "../ui/buttons";
import { Choices } from "./Choices";
import { mayPlace, otherSide, type Side, withMetrics, withSide } from "./edits";
import classes from "./explorer.module.css";
import { type Editing, factorOptions } from "./options";

const SIDES = { rows: "Rows", columns: "Columns" };

/** What rows and columns become in each figure. */
const ROLES: Partial<Record<Kind, Record<Side, string>>> = {
  bar: { rows: "a colour each", columns: "along x" },
  line: { rows: "a line each", columns: "along x" },
  scatter: { rows: "a colour each", columns: "a point each" },
  cdf: { rows: "a curve each", columns: "a curve each" },
  trace: { rows: "a curve each", columns: "a curve each" },
};

export function MetricChoice({ exhibit, survey, onChange }: Editing) {
  if (exhibit.kind === "trace") return null;
  const options = survey.metrics.map(({ name }) => ({
    value: name,
    label: name,
    group: name.includes("@") ? "Of single rails" : undefined,
  }));
  return (
    <Choices
      label="Metrics"
      hint={exhibit.kind === "scatter" ? "x, then y" : undefined}
      chosen={exhibit.metrics}
      options={options.toSorted((a, b) => Number(!!a.group) - Number(!!b.group))}
      onChange={(metrics) => onChange(withMetrics(exhibit, metrics))}
    />
  );
}

export function SideChoices({ exhibit, survey, onChange }: Editing) {
  const { kind, rows, columns, metrics } = exhibit;
  if (kind === "number") return null;
  const metric = metrics.length > 1 ? [{ value: "metric", label: "metric" }] : [];
  const options = [...metric, ...factorOptions(survey)].filter(({ value }) =>
    mayPlace(kind, value),
  );

  function choices(side: Side) {
    const other = otherSide(side);
    return (
      <Choices
        label={SIDES[side]}
        hint={ROLES[kind]?.[side]}
        chosen={exhibit[side]}
        options={options}
        menuOf={(factor) => (
          <Menu.Item
            onClick={() => onChange(withSide(exhibit, other, [...exhibit[other], factor]))}
          >
            Move to {other}
          </Menu.Item>
        )}
        onChange={(factors) => onChange(withSide(exhibit, side, factors))}
      />
    );
  }

  return (
    <div className={classes.sides}>
      {choices("rows")}
      <IconButton
        label="Swap rows and columns"
        onClick={() => onChange({ ...exhibit, rows: columns, columns: rows })}
      >
        <ArrowLeftRight />
      </IconButton>
      {choices("columns")}
    </div>
  );
}
