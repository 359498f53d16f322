// SPDX-License-Identifier: Apache-2.0
import type { ColumnChoice, ColumnPreview } from "../api/generated";

export type Correction = Partial<Omit<ColumnChoice, "column">>;

/** A column as the user has left it, which the preview may not show yet. */
export function settingOf(column: ColumnPreview, choices: ColumnChoice[]) {
  const choice = choices.find((choice) => choice.column === column.number);
  const role = choice?.role ?? column.role;
  // What was recognised for another role says nothing about this one.
  const recognised = role === column.role ? column : { unit: null, rail: null };
  return {
    role,
    unit: choice?.unit ?? recognised.unit,
    rail: choice?.rail ?? recognised.rail,
    corrected: choice !== undefined,
  };
}

/** A new role forgets the unit that was chosen for the old one. */
export function corrected(choices: ColumnChoice[], column: ColumnPreview, change: Correction) {
  const known = choices.find((choice) => choice.column === column.number);
  const choice = { column: column.number, role: column.role, ...known };
  const unit = change.role && change.role !== choice.role ? null : choice.unit;
  return [...choices.filter((other) => other !== known), { ...choice, unit, ...change }];
}
