// SPDX-License-Identifier: Apache-2.0
import { NativeSelect, TextInput } from "@mantine/core";
import { type ReactNode, useState } from "react";
import type { ColumnChoice, ColumnPreview, ColumnRole, ImportPreview } from "../api/generated";
import { type Correction, corrected, settingOf } from "./choices";
import classes from "./imports.module.css";

const ROLES: Record<ColumnRole, string> = {
  time: "Time",
  current: "Current",
  voltage: "Voltage",
  power: "Power",
  digital: "Digital line",
  ignore: "Ignored",
};
const OF_A_RAIL: ColumnRole[] = ["current", "voltage", "power"];

type Props = {
  preview: ImportPreview;
  choices: ColumnChoice[];
  onChange: (choices: ColumnChoice[]) => void;
};

/** The file's first rows, under what each column is taken to hold. */
export function ColumnTable({ preview, choices, onChange }: Props) {
  const columns = (preview.columns ?? []).map((column) => ({
    ...column,
    ...settingOf(column, choices),
    label: `column ${column.number}`,
    correct: (change: Correction) => onChange(corrected(choices, column, change)),
  }));
  const row = (title: ReactNode, cell: (column: (typeof columns)[number]) => ReactNode) => (
    <>
      <th scope="row">{title}</th>
      {columns.map((column) => (
        <td key={column.number} data-ignored={column.role === "ignore" || undefined}>
          {cell(column)}
        </td>
      ))}
      <td className={classes.filler} />
    </>
  );
  return (
    <div className={classes.scroller}>
      <table aria-label="Columns" className={classes.columns}>
        <thead>
          <tr>
            <th scope="col">Column</th>
            {columns.map(({ number, name, corrected }) => (
              <th key={number} scope="col" title={name} data-corrected={corrected || undefined}>
                <span className="muted">{number}</span> {name}
              </th>
            ))}
            <td className={classes.filler} />
          </tr>
        </thead>
        <tbody className={classes.settings}>
          <tr>
            {row("Holds", ({ label, role, correct }) => (
              <NativeSelect
                size="xs"
                aria-label={`Role of ${label}`}
                data={Object.entries(ROLES).map(([value, label]) => ({ value, label }))}
                value={role}
                onChange={({ target }) => correct({ role: target.value as ColumnRole })}
              />
            ))}
          </tr>
          <tr>
            {row("Unit", ({ label, role, unit, correct }) => {
              const offered = preview.units?.[role] ?? [];
              return (
                offered.length > 0 && (
                  <NativeSelect
                    size="xs"
                    aria-label={`Unit of ${label}`}
                    error={unit === null && OF_A_RAIL.includes(role)}
                    data={[
                      {
                        value: "",
                        label: unit === null && role !== "time" ? "Not known" : "As written",
                      },
                      ...new Set(unit === null ? offered : [...offered, unit]),
                    ]}
                    value={unit ?? ""}
                    onChange={({ target }) => correct({ unit: target.value || null })}
                  />
                )
              );
            })}
          </tr>
          <tr>
            {row("Rail", (column) => OF_A_RAIL.includes(column.role) && <RailField {...column} />)}
          </tr>
        </tbody>
        <tbody className={classes.rows}>
          {preview.rows?.map((cells, position) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: rows may be alike, and never move
            <tr key={position}>{row(position + 1, ({ number }) => cells[number - 1])}</tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

type RailProps = Pick<ColumnPreview, "rail"> & {
  label: string;
  correct: (change: Correction) => void;
};

/** It keeps what is typed until it is left, or an emptied field would fill with the old name. */
function RailField({ label, rail, correct }: RailProps) {
  const [typed, setTyped] = useState<string>();
  return (
    <TextInput
      size="xs"
      aria-label={`Rail of ${label}`}
      autoComplete="off"
      value={typed ?? rail ?? ""}
      onChange={({ target }) => {
        setTyped(target.value);
        correct({ rail: target.value.trim() || null });
      }}
      onBlur={() => setTyped(undefined)}
    />
  );
}
